"""Markdown tables, and the figures, names and rounds that go in them."""

import sys
from collections.abc import Iterable, Sequence

from results import Case


def table(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A titled table that also lines up as plain text; nothing if there are no rows."""
    body = [[str(cell) for cell in row] for row in rows]
    if not body:
        return ""
    widths = [max(map(len, column)) for column in zip(heading, *body)]
    lines = [heading, ["-" * width for width in widths], *body]
    padded = (" | ".join(map(str.ljust, line, widths)) for line in lines)
    return f"### {title}\n\n" + "".join(f"| {line} |\n" for line in padded) + "\n"


def show(markdown: str) -> None:
    """Print in UTF-8, whatever the locale."""
    sys.stdout.buffer.write(f"{markdown.rstrip()}\n".encode())


def judged(value: float, limit: float | None, style: str = ".2f") -> str:
    """A figure beside its target, if it has one."""
    if limit is None:
        return f"{value:{style}}"
    return f"{value:{style}} " + (f"≤ {limit:g}" if value <= limit else f"MISSES {limit:g}")


def size_name(size: int) -> str:
    for unit, scale in (("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size >= scale and size % scale == 0:
            return f"{size // scale} {unit}"
    return f"{size} B"


def setting(case: Case) -> str:
    return f"{case.clock}, {case.mpi}, {case.placement or f'P = {case.ranks}'}"


def case_name(case: Case) -> str:
    return f"{case.call} {size_name(case.bytes)}" if case.bytes else case.call


def ceil_log2(number: int) -> int:
    return (number - 1).bit_length()
