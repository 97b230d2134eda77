import pytest

from thin_kernel.gate.dependency_edits import moves_only_dependencies

NPM = '{"version": "1.0.0", "engines": {"node": "18"}, "dependencies": {"pad": "18"}}'
GO = "module example.invalid/fees\n\ngo 1.21\n\nrequire example.invalid/pad v1.0.0\n"
GRADLE = "version = '3.0'\nimplementation 'org.pad:pad:1.2'\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "subject", "expected"),
    [
        ("package.json", NPM, NPM.replace('"pad": "18"', '"pad": "20", "trim": "^1.0.0"'), "Update", True),
        ("package.json", NPM, NPM.replace("18", "20"), "Update", False),
        ("package.json", NPM, NPM.replace("18", "20"), "Bump pad from 18 to 20", False),
        ("package.json", NPM, NPM.replace("1.0.0", "1.5.0"), "Bump version from 1.0.0 to 1.5.0", False),
        ("package.json", NPM, "{", "Update", False),
        ("go.mod", GO, GO.replace("v1.0.0", "v1.1.0 // indirect"), "Update", True),
        ("go.mod", GO, GO.replace("1.21", "1.22"), "Update", False),
        ("build.gradle", GRADLE, GRADLE.replace("1.2", "1.3"), "Bump org.pad:pad from 1.2 to 1.3", True),
        ("build.gradle", GRADLE, GRADLE.replace("3.0", "4.0"), "Bump org.pad:pad from 1.2 to 1.3", False),
    ],
)
def test_an_edit_of_a_manifest_may_move_only_dependencies(path, old, new, subject, expected):
    assert moves_only_dependencies(path, old, new, subject) is expected
