"""The addresses of GitHub's pages for people."""

from urllib.parse import quote


def changes_url(repository_url: str, previous_tag: str | None, tag: str) -> str:
    """Return the page that lists a tag's commits since the previous tag, or all of them when it is the first."""
    if previous_tag:
        return f"{repository_url}/compare/{quote(previous_tag)}...{quote(tag)}"
    return f"{repository_url}/commits/{quote(tag)}"
