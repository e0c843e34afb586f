#!/usr/bin/env python3
"""Compare a pair in a full node with a pair that has a family of its own, from lwgrp-bench's CSV.

The two groups run one after the other. Each time is first divided by the peer's beside it, so that a
change in the machine's speed between them cancels.
"""

import argparse
from statistics import geometric_mean

from results import MESSAGES, Result, by_timing, load, matching
from text import case_name, judged, setting, show, table

OVER_APART, MEAN_OVER_PEER, WORST_OVER_PEER = 1.05, 0.55, 1.15


def row(kind: str, timing: str, cases: list[Result], apart: list[Result]) -> list[object]:
    alone = {r.case._replace(group="split"): r.ratio for r in apart}
    worst = max(cases, key=lambda r: r.ratio)
    return [setting(worst.case), kind, timing, len(cases),
            judged(geometric_mean(r.ratio / alone[r.case] for r in cases), OVER_APART, ".2f"),
            judged(geometric_mean(r.ratio for r in cases), MEAN_OVER_PEER, ".2f"),
            judged(worst.ratio, WORST_OVER_PEER, ".2f"), case_name(worst.case)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    _, results = load(parser)
    apart = [r for r in matching(results, group="apart") if r.ratio > 0]
    twins = {r.case._replace(group="split") for r in apart}
    in_node = [r for r in results if r.case in twins and r.ratio > 0]
    if not in_node:
        parser.error("no case ran on both of the groups split and apart")
    kinds = {"collectives": [r for r in in_node if r.is_collective],
             "messages": [r for r in in_node if r.case.call in MESSAGES]}
    show(table("A pair in a full node",
               ["Setting", "Calls", "Timing", "Cases", "÷ a pair alone", "÷ the peer", "Worst",
                "Its case"],
               (row(kind, timing, cases, apart) for kind, part in kinds.items()
                for timing, cases in by_timing(part).items())))


if __name__ == "__main__":
    main()
