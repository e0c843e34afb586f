"""The lines of the programs in places/, which their comments mark as @name."""
import re
from pathlib import Path


def at(file: str, mark: str) -> str:
    """The marked line, as the layer writes it."""
    lines = (Path(__file__).parent / "places" / file).read_text().splitlines()
    [number] = [i for i, line in enumerate(lines, 1) if re.search(rf"@{mark}( \*/)?$", line)]
    return f"({file}:{number})"
