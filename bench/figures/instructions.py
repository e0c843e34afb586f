#!/usr/bin/env python3
"""Print the instructions in a call of lwgrp's functions and of MPI's, from Callgrind's profile."""

import sys
from collections import Counter
from pathlib import Path

from text import show, table

# The benchmark's own loop makes none of these calls.
NAMES = ("Scan", "Exscan", "Gather", "Scatter", "Allgather", "Alltoall", "Sendrecv")


def instructions_a_call(profile: Path) -> dict[str, int]:
    """The profile was written with --compress-strings=no and --compress-pos=no."""
    calls: Counter[str] = Counter()
    costs: Counter[str] = Counter()
    callee = ""
    lines = iter(profile.read_text().splitlines())
    for line in lines:
        if line.startswith("cfn="):
            callee = line[len("cfn="):]
        elif line.startswith("calls="):
            calls[callee] += int(line[len("calls="):].split()[0])
            costs[callee] += int(next(lines).split()[1])
    return {name: costs[name] // count for name, count in calls.items() if count}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: instructions.py TITLE PROFILE")
    each = instructions_a_call(Path(sys.argv[2]))
    show(table(sys.argv[1], ["Call", "lwgrp", "MPI"],
               ([name.lower(), each[f"lwgrp_comm_{name.lower()}"], each[f"PMPI_{name}"]]
                for name in NAMES)))


if __name__ == "__main__":
    main()
