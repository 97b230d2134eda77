"""What the rest of the kernel holds in order to call this package's functions."""

from dataclasses import dataclass

from thin_kernel.github.access import Access


@dataclass(frozen=True, eq=False)
class Client:
    """A client is one command's connection to one repository. Only `rest` makes requests with it."""

    access: Access
