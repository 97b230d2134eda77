from tests.support.cleaving import TASKS, THREE, code
from tests.support.shop import SHOP
from tests.support.tools import PROJECT

AGENT = """\
#!/bin/sh
env | grep fake-token && exit 1
[ "$KERNEL_CHILD" != receipts ] || [ -f coupons.py ] || exit 1
cp -r ".parts/$KERNEL_CHILD/." .
"""


def test_the_example_builds_each_child_on_its_own_runner_and_joins_them(actions, github, repo):
    parts = {
        f".parts/{name}/{path}": text
        for name in ("coupons", "taxes", "receipts")
        for path, text in code(name)["files"].items()
    }
    example = (PROJECT / "examples/cleave.yml").read_text()
    repo.write(SHOP | parts | {TASKS: THREE, ".github/workflows/cleave.yml": example, "scripts/agent": AGENT})
    (repo.path / "scripts/agent").chmod(0o755)
    base = repo.commit("chore: start")
    github.push(repo, "main")
    assert actions.dispatch("cleave.yml", change="add-pricing")["conclusion"] == "success", actions.log
    joined = f"cleave/add-pricing-{base[:7]}/joined"
    assert {"coupons.py", "taxes.py", "receipts.py"} <= set(github.bare.git("ls-tree", "--name-only", joined).split())
    assert github.bare.git("show", f"{joined}:{TASKS}") == THREE.replace("[ ]", "[x]").strip()
