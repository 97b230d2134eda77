"""What the rest of the kernel holds in order to call this package's functions."""

from dataclasses import dataclass

from thin_kernel.github.access import Access


@dataclass(frozen=True, eq=False)
class Client:
    """One command's connection to one repository. It has no method that makes a request: only `rest` does."""

    access: Access
