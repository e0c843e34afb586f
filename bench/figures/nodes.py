"""The tables for simulated clusters with many ranks a node."""

from collections.abc import Iterator
from statistics import geometric_mean

from results import BETTER_SELECTOR, SCANS, Result, compared_collectives, grouped, matching
from text import case_name, judged, table

Row = list[object]

CORE_CALLS = {"barrier", "bcast", "reduce", "allreduce", "reduce_scatter", "reduce_scatter_block",
              "allgather"}
CORE_MEAN, CORE_WORST, OTHER_MEAN, LARGE_WORST = 0.65, 1.15, 0.9, 1.0
SWEPT_RANKS = 128
PLACEMENT_WORST = 1.5
FIRST_CALL = "first-call"


def on_nodes(results: list[Result]) -> list[Result]:
    return [r for r in results if r.case.placement and r.is_collective]


def worst_of(ratios: dict[str, float], limit: float | None) -> str:
    name = max(ratios, key=lambda name: ratios[name])
    return f"{judged(ratios[name], limit)} ({name})"


def figures(ratios: dict[str, float], mean_limit: float | None, worst_limit: float | None) -> Row:
    if not ratios:
        return ["", "", ""]
    return [len(ratios), judged(geometric_mean(ratios.values()), mean_limit),
            worst_of(ratios, worst_limit)]


def kind_of(call: str) -> str:
    return "core" if call in CORE_CALLS else "scans" if call in SCANS else "others"


def peer_row(shape: str, kind: str, results: list[Result]) -> Row:
    over_peer = {case_name(r.case): r.ratio
                 for r in matching(compared_collectives(results), mpi=BETTER_SELECTOR)}
    alone = matching(results, mpi="alone", group="whole")
    flat = {case_name(r.case): r.lwgrp_us for r in matching(alone, algorithm="flat")}
    over_flat = {case_name(r.case): round(r.lwgrp_us / flat[case_name(r.case)], 2)
                 for r in matching(alone, algorithm="auto") if flat.get(case_name(r.case))}
    limits: tuple[float | None, float | None] = (OTHER_MEAN, None)
    if kind == "core":
        swept = results[0].case.ranks <= SWEPT_RANKS
        limits = (CORE_MEAN, CORE_WORST) if swept else (None, LARGE_WORST)
    return [shape, kind, *figures(over_peer, *limits), *figures(over_flat, None, 1.0)]


def against_peers(results: list[Result]) -> str:
    parts = grouped(on_nodes(results), lambda case: (case.placement, kind_of(case.call)))
    rows = (peer_row(*names, part) for names, part in parts.items())
    return table("Many ranks a node: lwgrp's time ÷ the best selector's, and ÷ its own flat time",
                 ["Shape", "Calls", "Over peer: cases", "Mean", "Worst", "Over flat: cases", "Mean",
                  "Worst"], (row for row in rows if any(row[2:])))


def placement_rows(results: list[Result]) -> Iterator[Row]:
    even = {(r.case.placement, case_name(r.case)): r.lwgrp_us
            for r in matching(results, mpi="alone", group="whole", root=0)}
    for (placement, group, label), part in grouped(
            results, lambda case: (case.placement, case.group, case.mpi)).items():
        shape = placement.partition("-")[0]
        ratios = {f"{case_name(r.case)}, root {r.case.root}": r.lwgrp_us / time for r in part
                  if (time := even.get((shape, case_name(r.case))))}
        if ratios:
            first = label == FIRST_CALL
            yield [placement, group, "first" if first else "later",
                   f"{geometric_mean(ratios.values()):.2f}",
                   worst_of(ratios, None if first else PLACEMENT_WORST)]


def placements(results: list[Result]) -> str:
    alone = [r for r in matching(on_nodes(results), algorithm="auto")
             if r.case.mpi in ("alone", FIRST_CALL)]
    uneven = any("-" in r.case.placement for r in alone)
    return table("Other placements ÷ the whole job on even nodes, with root 0",
                 ["Shape", "Group", "Call", "Geometric mean", "Worst"],
                 placement_rows(alone) if uneven else [])
