"""Whether a directive is worth splitting, from its words and the modules that they name. It is advice."""

import re
from collections.abc import Sequence

from thin_kernel.results.cleave import Assessment, SplitAdvice

THRESHOLD = 2.0
_PATTERNS = {
    "Full-Stack CRUD": (
        3,
        "crud, create edit and delete, "
        "full stack, fullstack, frontend, front end, backend, back end, form, admin panel, dashboard",
    ),
    "Authentication System": (
        2,
        "auth, authentication, authenticate, authorization, login, log in, logout, sign in, signup, sign up, "
        "oauth, oauth2, oidc, jwt, sso, saml, password, mfa, 2fa, rbac",
    ),
    "External Service Integration": (
        4,
        "integrate, integration with, webhook, stripe, paypal, twilio, sendgrid, slack, salesforce, s3, "
        "external service, external api, third party, payment provider, payment gateway",
    ),
    "Database Migration": (
        1,
        "migration, migrate, database, schema, column, alter table, alembic, flyway, foreign key",
    ),
    "Performance Optimization": (
        3,
        "optimize, optimise, optimization, optimisation, performance, speed up, faster, latency, throughput, "
        "cache, bottleneck",
    ),
    "Breaking API Change": (
        2,
        "breaking, deprecate, deprecation, api version, v1, v2, backward incompatible, remove endpoint",
    ),
    "Refactor": (
        1,
        "refactor, restructure, rename, extract, clean up, cleanup, simplify, reorganize, reorganise, deduplicate",
    ),
    "Bug Fix": (0.5, "fix, bug, bugfix, hotfix, crash, broken, regression, typo, defect, incorrect, wrong"),
    "Greenfield Project": (3, "greenfield, from scratch, new project, new service, new app, new application, mvp"),
    "Multi-Module Library": (2, "library, sdk, multi module, modules, packages, crates, monorepo, workspace"),
    "Application Bootstrap": (3, "bootstrap, scaffold, boilerplate, skeleton, starter, initial setup, entry point"),
    "Infrastructure & Tooling": (
        1,
        "ci, pipeline, docker, dockerfile, kubernetes, helm, terraform, linter, lint, makefile, tooling, "
        "infrastructure, github actions, deploy, deployment",
    ),
}
_MODIFIERS = {
    "state coordination": "transaction, transactional, consistency, distributed, synchronize, sync, saga, state "
    "machine, shared state, invalidation, state coordination",
    "error handling": "error handling, retry, retries, retried, fallback, rollback, circuit breaker, recovery, "
    "graceful",
    "concurrency": "concurrent, concurrently, concurrency, parallel, thread, race condition, deadlock, "
    "mutex, locking, async",
    "security": "security, secure, encrypt, encryption, secret, credential, xss, csrf, injection, vulnerability, pii",
    "breaking changes": "breaking, backward incompatible, backwards incompatible, deprecate, deprecation",
    "data migration": "data migration, migrate data, backfill, existing data, existing records, existing rows, etl",
    "third-party API": "third party, external api, external service, webhook, stripe, paypal, twilio, sendgrid",
    "performance": "performance, latency, throughput, sla, p95, p99, scalability, high load",
}
_FILE_NAME = re.compile(r"\S*\w\.[a-zA-Z]{1,5}\b(?<!\.js)|\S+/\S+\.js\b")


def assess(
    directive: str, modules: Sequence[str] = (), *, threshold: float = THRESHOLD, validates: bool = True
) -> Assessment:
    """Assess a directive.

    The pattern with the most words counts, and of equals the first. A file's name is not a word. When the
    directive names several `modules`, there are at least that many systems.
    """
    text = " ".join(re.findall(r"[^\W_]+", _FILE_NAME.sub(" ", directive[:100_000]).lower()))
    text = re.sub(r"\b(?:no|not|non|without) (?:any )?\w+", "", text)
    found = {name: words for name, (_, terms) in _PATTERNS.items() if (words := _counted(terms, text))}
    pattern = max(found, key=lambda name: (len(found[name]), -min(found[name].values())), default=None)
    modifiers = {name: words for name, terms in _MODIFIERS.items() if (words := _counted(terms, text))}
    systems = max(_PATTERNS[pattern][0] if pattern else 1, len(modules) if len(modules) > 1 else 0)
    complexity = systems * (1 + 0.5 * len(modifiers))
    effective = complexity + (1 if validates else 0)
    counted = {**({pattern: found[pattern]} if pattern else {}), **modifiers}
    return Assessment(
        decision=_advice(pattern, is_complex=effective > threshold),
        pattern=pattern,
        systems=systems,
        modifiers=list(modifiers),
        complexity=complexity,
        effective=effective,
        threshold=threshold,
        words={name: list(words) for name, words in counted.items()},
        modules=list(modules),
    )


def _advice(pattern: str | None, *, is_complex: bool) -> SplitAdvice:
    if is_complex:
        return "cleave"
    return "execute" if pattern else "needs_assessment"


def _counted(terms: str, text: str) -> dict[str, int]:
    """Find each whole word, in any of its usual endings, with where it stands."""
    forms = (
        f"{term[:-1]}(?:e|es|ed|ing)" if term.endswith("e") else f"{term}(?:e?s|ed|ing)?" for term in terms.split(", ")
    )
    matches = (re.search(rf"\b{form}\b", text) for form in forms)
    return {match[0]: match.start() for match in matches if match}
