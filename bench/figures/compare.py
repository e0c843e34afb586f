#!/usr/bin/env python3
"""Compare two versions of lwgrp on the cases that both ran, from lwgrp-bench's CSV.

Each version's times are first divided by the peer's from the same run, so that a change in the
machine's speed between the runs cancels.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

from results import (COLLECTIVES, CONSTRUCTORS, MESSAGES, Case, Result, by_timing, grouped,
                     read_results)
from text import case_name, judged, setting, show, table

SLOWDOWN_LIMIT = 1.05


def kind_of(case: Case) -> str:
    kinds = {"collectives": COLLECTIVES, "messages": MESSAGES, "making groups": CONSTRUCTORS}
    return next((name for name, calls in kinds.items() if case.call in calls), case.call)


def row(timing: str, new: list[Result], old_ratios: dict[Case, float]) -> list[object]:
    old_mean = geometric_mean(old_ratios[r.case] for r in new)
    new_mean = geometric_mean(r.ratio for r in new)
    worst = max(new, key=lambda r: r.ratio)
    return [setting(worst.case), kind_of(worst.case), timing, len(new), f"{old_mean:.3f}",
            f"{new_mean:.3f}", judged(new_mean / old_mean, SLOWDOWN_LIMIT, ".3f"),
            f"{max(old_ratios[r.case] for r in new):.2f}", f"{worst.ratio:.2f}",
            case_name(worst.case)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for version in ("old", "new"):
        parser.add_argument(f"--{version}", metavar="CSV", nargs="+", type=Path, required=True,
                            help=f"the runs of the {version} version")
    arguments = parser.parse_args()
    old = {r.case: r.ratio for r in read_results(parser, arguments.old) if r.ratio > 0}
    new = [r for r in read_results(parser, arguments.new) if r.ratio > 0 and r.case in old]
    if not new:
        parser.error("the two versions have no case in common with the same label and ranks")
    parts = grouped(new, lambda case: (setting(case), kind_of(case))).values()
    show(table("Geometric means of lwgrp's time ÷ the peer's, in two versions",
               ["Setting", "Calls", "Timing", "Cases", "Old", "New", "New ÷ old", "Old's worst",
                "New's worst", "Its case"],
               (row(timing, cases, old) for part in parts
                for timing, cases in by_timing(part).items())))


if __name__ == "__main__":
    main()
