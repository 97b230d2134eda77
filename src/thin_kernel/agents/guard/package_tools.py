"""What the guard knows of package managers. The hook must start quickly, so it loads no language's folder for this."""

RUN_A_PACKAGE = ("npx", "uvx", "bunx")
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
# These have too many options to follow, so what they run is taken to begin at the first guarded program.
LAUNCHERS = "conda mamba micromamba pixi mise asdf direnv nix devbox dotenv op doppler docker podman hatch rye tox"
RELEASING = (
    r"(?:npm|pnpm|yarn) version (?!.*--no-git-tag-version)(?:major|minor|patch|pre|v?\d)"
    r"|(?:semantic-release|release-it|gh-pages|cargo release (?=.*(?:--execute|-x)))(?!.*--(?:dry-run|help|noop))"
)
