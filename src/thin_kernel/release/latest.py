"""Whether a release is the newest, of all and of its own line. A maintenance release takes no newer one's place."""

from collections.abc import Mapping

from semver import Version

from thin_kernel.findings import Finding, Outcome, catalogue
from thin_kernel.github import releases
from thin_kernel.github.client import Client
from thin_kernel.profile.tags import TagFormat


def is_latest(version: Version, held: Mapping[str, Version]) -> bool:
    return not version.prerelease and all(other <= version for other in held.values() if not other.prerelease)


def floating_tags(version: Version, held: Mapping[str, Version], format: TagFormat) -> list[str]:
    """List the tags such as `v2` and `v2.1` that may move to a release, since no newer one shares their numbers."""
    numbers = version.to_tuple()
    return [
        format.tag(".".join(map(str, numbers[:length])))
        for length in (1, 2)
        if is_latest(version, {tag: each for tag, each in held.items() if each.to_tuple()[:length] == numbers[:length]})
    ]


def restore_latest(client: Client, tag: str, held: Mapping[str, Version]) -> list[Finding]:
    """GitHub makes each new release the latest unless it is told not to, so give that back to the highest version."""
    if is_latest(held[tag], held) or releases.latest_tag(client) != tag:
        return []
    higher = (name for name, version in held.items() if version > held[tag] and not version.prerelease)
    for name in sorted(higher, key=held.__getitem__, reverse=True):
        if releases.make_latest(client, name):
            message = f"The release workflow made {tag} the latest release on GitHub, so {name} was made that again."
            remedy = "Have that workflow read the output `latest` of `verify-tag`, for GitHub and for each registry."
            return [Finding(catalogue.RELEASE_NOT_LATEST, Outcome.NOTE, message, remedy)]
    return []
