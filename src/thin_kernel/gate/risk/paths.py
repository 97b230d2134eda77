"""Risk that a path shows by its name alone."""

import re
from collections.abc import Iterator

from thin_kernel.gate.risk.model import Hazard
from thin_kernel.hosts import agent_folders, settings_paths
from thin_kernel.results.gate import RiskCategory

_WORDS: dict[RiskCategory, str] = {
    "migrations": "migration migrations migrate alembic flyway liquibase",
    "auth": "auth authn authz authenticate authentication authenticator authorization authorisation authorize "
    "authorise authorizer oauth oidc saml sso jwt login",
    "permissions": "permission permissions rbac acl acls iam",
}
_CATEGORY_OF = {word: category for category, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_API_FOLDER = re.compile(r"(?:^|/)(?:apis?|public[-_]?api)/", re.IGNORECASE)
_SCHEMA = re.compile(
    r"\.(?:proto|graphqls?|gql|thrift|avsc|wsdl|xsd|smithy)\Z"
    r"|(?:^|[/._-])(?:(?:openapi|swagger|asyncapi)[^/]*|schema|(?:openapi|schemas)/.*)\.(?:json|ya?ml)\Z",
    re.IGNORECASE,
)
_KEY_FILE = re.compile(
    r"\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)\Z"
    r"|(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)|\.netrc|\.pypirc|\.htpasswd|(?:credentials|secrets?)\.(?:json|ya?ml|toml))\Z",
    re.IGNORECASE,
)
_ENV_FILE = re.compile(r"(?:^|/)(?:\.env(?:[.-][^/]+)?|\.envrc|[^/]+\.env)\Z", re.IGNORECASE)
_TEMPLATE = re.compile(r"(?:^|[/._-])(?:example|sample|template|dist)(?:\.env)?\Z", re.IGNORECASE)
_POLICY_FILES = ("CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS", "CONTEXT.md")
_OTHER_AGENT_FOLDERS = (".cursor", ".gemini")  # of programs for which the kernel has no host record


def in_shipped_path(path: str) -> Iterator[Hazard]:
    """Apply the rules from which documents and tests are exempt."""
    words = {word.lower() for pattern in (_WORD, _LETTERS) for word in pattern.findall(path)}
    for category, word in {_CATEGORY_OF[word]: word for word in sorted(words & _CATEGORY_OF.keys())}.items():
        yield Hazard(category, f"Its path has the word '{word}'.", path)
    if _API_FOLDER.search(path):
        yield Hazard("public-api", "It lies in an API folder.", path)
    elif _SCHEMA.search(path):
        yield Hazard("public-api", "It is a schema that others build on.", path)


def in_any_path(path: str) -> Iterator[Hazard]:
    if _KEY_FILE.search(path):
        yield Hazard("secrets", "It is a key file.", path)
    elif _ENV_FILE.search(path) and not _TEMPLATE.search(path):
        yield Hazard("secrets", "It is an env file.", path)
    if path in _POLICY_FILES or _configures_an_agent(path):
        yield Hazard("policy", "It sets rules for the people and agents who work here.", path)


def _configures_an_agent(path: str) -> bool:
    """Say whether a path is in an agent program's folder or is its settings file, at any depth."""
    *folders, name = path.split("/")
    return name in settings_paths() or not agent_folders().union(_OTHER_AGENT_FOLDERS).isdisjoint(folders)
