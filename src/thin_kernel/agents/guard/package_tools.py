"""What the guard knows of package managers. The hook must start quickly, so it loads no language's folder for this."""

RUN_A_PACKAGE = ("npx", "uvx", "bunx")
RUN_A_DEPENDENCY = ("yarn", "pnpm", "bun", "dlx")  # when a name that is none of their own commands follows
TAKES_SHELL_TEXT = "npx"  # after `-c`
RUN_A_COMMAND = (
    "uv run",
    "poetry run",
    "pdm run",
    "pipenv run",
    "pipx run",
    "npm exec",
    "pnpm exec",
    "bundle exec",
)
RELEASE_TOOLS = ("semantic-release", "release-it", "gh-pages")
RELEASING = (
    r"(?:npm|pnpm|yarn) version (?!.*--no-git-tag-version)(?:major|minor|patch|pre|v?\d)"
    rf"|(?:{'|'.join(RELEASE_TOOLS)}|cargo release (?=.*(?:--execute|-x)))(?!.*--(?:dry-run|help|noop))"
)
