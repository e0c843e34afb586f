#!/usr/bin/env python3
"""Compare two versions of lwgrp on the collectives that both ran, from lwgrp-bench's CSV.

Each version's times are first divided by MPI's from the same run, so that a change in the
machine's speed between the runs cancels.
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

from results import Case, Result, by_timing, compared_collectives, grouped, read_results
from text import case_name, judged, setting, show, table

SLOWDOWN_LIMIT = 1.1


def row(timing: str, new: list[Result], old_ratios: dict[Case, float]) -> list[object]:
    old_mean = geometric_mean(old_ratios[r.case] for r in new)
    new_mean = geometric_mean(r.ratio for r in new)
    worst = max(new, key=lambda r: r.ratio / old_ratios[r.case])
    return [setting(worst.case), timing, len(new), f"{old_mean:.3f}", f"{new_mean:.3f}",
            judged(new_mean / old_mean, SLOWDOWN_LIMIT, ".3f"),
            f"{worst.ratio / old_ratios[worst.case]:.2f}", case_name(worst.case)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for version in ("old", "new"):
        parser.add_argument(f"--{version}", metavar="CSV", nargs="+", type=Path, required=True,
                            help=f"the runs of the {version} version")
    arguments = parser.parse_args()
    old = {r.case: r.ratio for r in compared_collectives(read_results(parser, arguments.old))}
    new = [r for r in compared_collectives(read_results(parser, arguments.new)) if r.case in old]
    if not new:
        parser.error("the two versions have no collective in common with the same label and ranks")
    show(table("Collectives: geometric means of lwgrp's time ÷ MPI's, in two versions",
               ["Setting", "Timing", "Cases", "Old", "New", "New ÷ old", "Worst", "Worst case"],
               (row(timing, cases, old) for part in grouped(new, setting).values()
                for timing, cases in by_timing(part).items())))


if __name__ == "__main__":
    main()
