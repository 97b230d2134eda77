"""Every finding, declared once in the module of its area. Code raises one by its name here: `catalogue.NO_TOKEN`."""

# ruff: noqa: F403, F405
from thin_kernel.findings.catalogue.agents import *
from thin_kernel.findings.catalogue.cleave import *
from thin_kernel.findings.catalogue.commands import *
from thin_kernel.findings.catalogue.flows import *
from thin_kernel.findings.catalogue.functions import *
from thin_kernel.findings.catalogue.github import *
from thin_kernel.findings.catalogue.merging import *
from thin_kernel.findings.catalogue.profile import *
from thin_kernel.findings.catalogue.releases import *
from thin_kernel.findings.catalogue.setup import *
from thin_kernel.findings.catalogue.slug_and_risk import *
from thin_kernel.findings.catalogue.tampering import *
from thin_kernel.findings.catalogue.tdd import *
from thin_kernel.findings.catalogue.toolchain import *

AREAS = (
    COMMANDS_AREA,
    PROFILE_AREA,
    SLUG_AND_RISK_AREA,
    TDD_AREA,
    FUNCTIONS_AREA,
    TAMPERING_AREA,
    GITHUB_AREA,
    MERGING_AREA,
    RELEASES_AREA,
    SETUP_AREA,
    TOOLCHAIN_AREA,
    FLOWS_AREA,
    AGENTS_AREA,
    CLEAVE_AREA,
)
DECLARATIONS = {declaration.id: declaration for area in AREAS for declaration in area.declarations}
