#!/usr/bin/env python3
"""Project lwgrp_comm_split's time and memory to a million ranks, from the costs in src/split.

The formulas are for two colours of about equal size on the simulated cluster, so local work is not
in them. The exit status is 1 if they stray from the simulated points.
"""

import argparse
import sys
from dataclasses import dataclass
from math import isqrt

from results import Result, load, matching
from text import ceil_log2, show, table

HOP_US, BYTES_PER_US = 1.0, 12_500  # bench/cluster.xml.in
SMALL_GROUP = 128  # the threshold split.small
# Sizes in bytes, with 64-bit pointers.
PEER, RECORD, ENTRY, NOTE, LETTER = 8, 16, 16, 48, 20
HANDLE_AND_STATE = 64 + 120
STACK, ARENA = 21_200, 15_000  # of a blocking split, and the part that arrays may fill

PROJECTED_RANKS = (16_384, 65_536, 262_144, 1_000_000)
TOLERANCE = 0.1
PARENTS = {"whole": "a private root", "permuted": "a subgroup"}


@dataclass(frozen=True)
class Cost:
    rounds: int
    sent_bytes: int
    scratch_bytes: int
    kept_bytes: int

    @property
    def us(self) -> float:
        return self.rounds * HOP_US + self.sent_bytes / BYTES_PER_US


def ceil_log4(number: int) -> int:
    return (ceil_log2(number) + 1) // 2


def scratch_for(*arrays: int) -> int:
    """An array goes on the heap only if the arena has no room left for it."""
    room, heap = ARENA, 0
    for size in arrays:
        if size < room:
            room -= size
        else:
            heap += size
    return STACK + heap


def split_cost(ranks: int, of_root: bool) -> Cost:
    levels = ceil_log2(ranks // 2 + isqrt(ranks))  # of the larger colour, at two deviations
    lists = 2 * levels * PEER
    kept = HANDLE_AND_STATE + lists
    if ranks <= SMALL_GROUP:
        scratch = scratch_for(ranks * RECORD, 2 * ranks * ENTRY)
        return Cost(ceil_log4(ranks), (ranks - 1) * RECORD, scratch, kept)

    window = 1 << ceil_log4(ranks)
    column = -(-ranks // window)
    rounds = ceil_log4(window) + ceil_log4(column)  # the survey, then the notes going back
    sent = (window - 1) * RECORD + (column - 1) * (RECORD + NOTE)
    staying = 1 << 2 * (ceil_log4(column) - 1)  # notes left after the first round back
    arriving = max(column - staying, 3 * staying // 4)
    scratch = scratch_for(window * RECORD, column * RECORD, column * NOTE, 2 * window * ENTRY,
                          arriving * NOTE)
    if of_root:
        return Cost(rounds + 3, sent + LETTER + 2 * lists, scratch, kept)
    return Cost(rounds + levels - 1, sent + lists - 2 * PEER, scratch, kept)


def agrees(cost: Cost, point: Result) -> bool:
    def near(formula: float, simulated: float) -> bool:
        return abs(formula - simulated) <= TOLERANCE * simulated

    return (near(cost.us, point.lwgrp_us) and near(cost.sent_bytes, point.sent_bytes)
            and near(cost.scratch_bytes, point.scratch_bytes)
            and near(cost.kept_bytes, point.kept_bytes))


def row(ranks: int, cost: Cost, point: Result | None) -> list[str]:
    cells = [f"{cost.us:.1f}", f"{cost.sent_bytes:,}", f"{cost.scratch_bytes:,}",
             f"{cost.kept_bytes:,}"]
    if not point:
        return [f"{ranks:,}", str(cost.rounds), *cells, "projected"]
    simulated = [f"{point.lwgrp_us:.1f}", f"{point.sent_bytes:,}", f"{point.scratch_bytes:,}",
                 f"{point.kept_bytes:,}"]
    return [f"{ranks:,}", str(cost.rounds), *(f"{a} ({b})" for a, b in zip(cells, simulated)),
            "agrees" if agrees(cost, point) else "STRAYS"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    _, results = load(parser)
    splits = matching(results, clock="simulated", mpi="bare", call="split", algorithm="auto")
    if not splits:
        parser.error("the files hold no simulated split; run scripts/simulate splits")
    report, strayed = "", False
    for group, parent in PARENTS.items():
        points = {point.case.ranks: point for point in matching(splits, group=group)}
        costs = {ranks: split_cost(ranks, group == "whole")
                 for ranks in sorted({*points, *PROJECTED_RANKS})}
        strayed |= not all(agrees(costs[ranks], point) for ranks, point in points.items())
        report += table(f"Split of {parent}, by formula (and simulated)",
                        ["P", "Rounds", "µs", "Sent B", "Scratch B", "Kept B", "Check"],
                        (row(ranks, cost, points.get(ranks)) for ranks, cost in costs.items()))
    show(f"{report}A point agrees if each formula is within {TOLERANCE:.0%} of its figure.")
    return int(strayed)


if __name__ == "__main__":
    sys.exit(main())
