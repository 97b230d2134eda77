"""What the rest of the kernel holds in order to call this package's functions."""

from dataclasses import dataclass, field

from thin_kernel.github.access import Access


@dataclass(frozen=True, eq=False)
class Client:
    """A client is one command's connection to one repository. Only `rest` makes requests with it.

    `known_writers` holds the logins that a reply has shown to have write access, which saves asking for each.
    """

    access: Access
    known_writers: set[str] = field(default_factory=set)
