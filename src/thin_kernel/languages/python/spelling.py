"""How Python's files spell a semantic version."""

from thin_kernel.findings import blocked, catalogue
from thin_kernel.languages.shared.versions import normalised


def as_written(version: str, path: str) -> str:
    """Keep a version's spelling, once it is known that Python reads it as the same version."""
    in_normal_form(version, path)
    return version


def in_normal_form(version: str, path: str) -> str:
    spelled = normalised(version)
    # Python reads 1.0.0-1 as a release that comes after 1.0.0.
    if not spelled or ".post" in spelled:
        message = f"Python's tools would not read {version} in {path} as that version."
        remedy = "Write a prerelease as 1.2.0-alpha.1, 1.2.0-beta.1 or 1.2.0-rc.1."
        raise blocked(catalogue.RELEASE_BAD_VERSION, message, remedy, path=path)
    return spelled


def as_numbers(version: str, path: str) -> str:
    """Spell a version as the items of a tuple, which has room for three numbers and nothing else."""
    numbers = version.split(".")
    if not all(number.isdigit() for number in numbers):
        message = f"{path} holds the version as three numbers, which cannot say {version}."
        remedy = "Write `__version__` out as a string there, or choose a final version."
        raise blocked(catalogue.RELEASE_BAD_VERSION, message, remedy, path=path)
    return ", ".join(numbers)
