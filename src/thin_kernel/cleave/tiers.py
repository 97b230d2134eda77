"""A child's skills, and the tier of model that it gets."""

import os
import re
from collections.abc import Iterable, Mapping

from thin_kernel.cleave.model import Child
from thin_kernel.findings import cannot_judge, catalogue
from thin_kernel.languages.base import languages
from thin_kernel.profile.keys import Profile

TIERS = ("local", "cheap", "standard", "strong")
DEFAULT = "standard"
_DECLARED = [skill for language in languages() for skill in language.tools.skills]
_SKILLS = {skill.name: skill for tier in (DEFAULT, "strong", "cheap") for skill in _DECLARED if skill.tier == tier}


def models_of(profile: Profile) -> dict[str, str]:
    return {tier: model for tier, _, model in (item.partition("=") for item in profile.model_tiers)}


def skills_for(child: Child) -> list[str]:
    found = (
        name for name, skill in _SKILLS.items() if any(re.search(rf"(?:{skill.files})\Z", path) for path in child.scope)
    )
    return child.skills or list(found)


def tier_for(child: Child, models: Mapping[str, str], *, local: bool) -> str:
    if child.tier and child.tier not in (*TIERS, *models):
        remedy = f"Use one of {', '.join(TIERS)}, or add it to the Profile's `model tiers`."
        raise cannot_judge(catalogue.PLAN_INVALID, f"{child.title} asks for the tier '{child.tier}'.", remedy)
    hint = strongest(_SKILLS[name].tier for name in child.skills if name in _SKILLS)
    return child.tier or ("local" if local else hint or DEFAULT)


def strongest(tiers: Iterable[str | None]) -> str | None:
    """Choose the strongest tier. A tier that the Profile defines counts above the four that are built in."""
    return max(filter(None, tiers), key=lambda tier: (*TIERS, tier).index(tier), default=None)


def ollama_answers() -> bool:
    import requests

    host = os.environ.get("OLLAMA_HOST") or "127.0.0.1"
    if ":" not in host:
        host += ":11434"
    url = host if "://" in host else f"http://{host}"
    try:
        return "models" in requests.get(f"{url.rstrip('/')}/api/tags", timeout=2).json()
    except (requests.RequestException, TypeError):
        return False
