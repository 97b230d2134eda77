"""Draws docs/demo.svg from what `kernel demo` really prints."""

import io
import subprocess
from pathlib import Path

from rich.console import Console
from rich.text import Text

ROOT = Path(__file__).resolve().parents[1]
FRAME = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>.{unique_id}-matrix {{ font: {char_height}px monospace }} {styles}</style>
<defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""

printed = subprocess.run([ROOT / "scripts/kernel", "demo"], capture_output=True, text=True, check=True).stdout
text = Text(printed.strip())
for pattern, style in (
    ("==.*", "bold"),
    (r"\bpass$", "green"),
    (r"^blocked|blocked$", "red"),
    (r"^waiting|waiting$", "yellow"),
):
    text.highlight_regex(f"(?m){pattern}", style)
console = Console(record=True, width=110, file=io.StringIO())
console.print(text)
console.save_svg(str(ROOT / "docs/demo.svg"), title="", code_format=FRAME, unique_id="demo")
