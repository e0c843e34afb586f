"""Finds the public calls that a language lacks."""
from __future__ import annotations

import re
from pathlib import Path
from typing import Iterable

from . import fortran, python
from .headers import Call, widest

# C++ and Python read two of these from the public struct, and make the third from a loop.
SUBSTITUTES = {"lwgrp_comm_rank": "group_rank", "lwgrp_comm_size": "group_size",
               "lwgrp_startall": "lwgrp_start"}


def _names(files: Iterable[Path], generated: str = "") -> set[str]:
    """The names in the code, outside its comments and strings."""
    text = generated + "".join(file.read_text(encoding="utf-8") for file in files)
    code = re.sub(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', "", text, flags=re.DOTALL)
    return set(re.findall(r"\w+", code))


def missing(calls: list[Call], root: Path) -> list[str]:
    """A line for each call that no code of a language makes."""
    bindings = root / "bindings"
    languages = {
        "Fortran": (calls, _names(bindings.glob("fortran/*.[ch]"), fortran.c_functions(calls))),
        "C++": (widest(calls), _names(root.glob("include/**/*.hpp"))),
        "Python": ([call for call in widest(calls) if not python.has_two_sides(call)],
                   _names(bindings.glob("python/core/*.c"), python.c_methods(calls))),
    }
    return [f"{language} lacks {call.name}" for language, (wanted, names) in languages.items()
            for call in wanted if not names & {call.name, SUBSTITUTES.get(call.name)}]
