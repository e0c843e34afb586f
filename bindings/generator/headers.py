"""The calls that every language must have, read from the public C headers."""
from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

DESCRIPTOR = re.compile(r"\blwgrp_(log)?(chain|ring)\b")
DECLARATION = re.compile(
    r"(?:/\*\*(?P<comment>(?:(?!\*/).)*)\*/\s*)?^LWGRP_API [^;(]*?(?P<name>lwgrp_\w+)"
    r"\((?P<parameters>[^;]*)\);", re.DOTALL | re.MULTILINE)

# They serve the layer, the benchmark and the tests, which are in C.
LEFT_TO_C = {"lwgrp_algorithm_name", "lwgrp_threshold"}

# The bindings are built on these.
HEADERS_LEFT_TO_C = {"blocks.h", "extending.h"}


class Unsupported(Exception):
    """A call that the generator has no rule for."""


@dataclass(frozen=True)
class Parameter:
    type: str  # as in the header, with an array's brackets: "const int []"
    name: str


@dataclass(frozen=True)
class Call:
    name: str
    parameters: tuple[Parameter, ...]
    comment: str

    @property
    def short_name(self) -> str:
        """igatherv, for lwgrp_comm_igatherv_c."""
        return re.sub(r"^lwgrp_(comm_)?|_c$", "", self.name)

    @property
    def starts(self) -> bool:
        """Whether the call makes a request."""
        return len(self.parameters) > 1 and self.parameters[-1].type == "lwgrp_request *"

    @property
    def blocking_name(self) -> str:
        """gatherv, for lwgrp_comm_igatherv_c."""
        return re.sub("^i|_init$", "", self.short_name) if self.starts else self.short_name

    @property
    def group(self) -> Parameter | None:
        """The group that the call works on."""
        first = self.parameters[:1]
        return next((p for p in self.parameters if p.type == "const lwgrp_comm *"
                     or (p.type == "lwgrp_comm *" and p in first)), None)


def _parameter(text: str) -> Parameter:
    match = re.fullmatch(r"(.*?) ?(\w+)(\[\])?", " ".join(text.split()))
    if not match:
        raise Unsupported(f"cannot read the parameter '{text}'")
    return Parameter(match[1] + (" []" if match[3] else ""), match[2])


def read_calls(include: Path) -> list[Call]:
    """Every public function, except those that take descriptors."""
    calls = []
    for header in sorted(include.glob("lwgrp/*.h")):
        if header.name in HEADERS_LEFT_TO_C:
            continue
        for found in DECLARATION.finditer(header.read_text(encoding="utf-8")):
            if found["name"] in LEFT_TO_C or DESCRIPTOR.search(found["parameters"]):
                continue
            parameters = [_parameter(p) for p in found["parameters"].split(",") if p != "void"]
            comment = re.sub(r"^ \* ?", "", found["comment"] or "", flags=re.MULTILINE).strip()
            calls.append(Call(found["name"], tuple(parameters), comment))
    if not calls:
        raise Unsupported(f"there are no declarations in {include}/lwgrp")
    return calls


def read_constants(include: Path) -> dict[str, int]:
    """The macros of the group's headers that are plain numbers."""
    text = "".join((include / f"lwgrp/{name}.h").read_text(encoding="utf-8")
                   for name in ("comm", "errors", "version"))
    return {name: int(value)
            for name, value in re.findall(r"^#define (LWGRP_\w+) (\d+)$", text, re.MULTILINE)}


def widest(calls: list[Call]) -> list[Call]:
    """The calls, without those that have a twin with 64-bit arrays."""
    names = {call.name for call in calls}
    return [call for call in calls if call.name + "_c" not in names]


def summary(call: Call, calls: list[Call]) -> str:
    """The first sentence about a call. For a twin with 64-bit arrays, that about the plain form."""
    plain = next(c for c in calls if c.name == re.sub("_c$", "", call.name))
    return " ".join(re.split(r"(?<=[^.]\.)\s", plain.comment)[0].replace("@p ", "").split())
