"""What the kernel asks of a parsed source file, and the tools with which each language answers."""

from thin_kernel.syntax.source.model import Case, Definition, Export, Source

__all__ = ["Case", "Definition", "Export", "Source"]
