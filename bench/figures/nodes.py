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
FIRST_CALL = "first call"


def on_nodes(results: list[Result]) -> list[Result]:
    return [r for r in results if r.case.placement and r.is_collective]


def worst_of(ratios: dict[str, float], limit: float | None) -> str:
    name = max(ratios, key=lambda name: ratios[name])
    return f"{judged(ratios[name], limit)} ({name})"


def peer_rows(placement: str, results: list[Result]) -> Iterator[Row]:
    flat = {case_name(r.case): r.lwgrp_us for r in matching(results, algorithm="flat")}
    compared = matching(compared_collectives(results), mpi=BETTER_SELECTOR)
    core = [r for r in compared if r.case.call in CORE_CALLS]
    others = [r for r in compared if r.case.call not in CORE_CALLS]
    swept = results[0].case.ranks <= SWEPT_RANKS
    core_limits = (CORE_MEAN, CORE_WORST) if swept else (None, LARGE_WORST)
    for name, part, (mean_limit, worst_limit), flat_limit in (
            ("core", core, core_limits, None),
            ("scans", [r for r in others if r.case.call in SCANS], (OTHER_MEAN, None), 1.0),
            ("others", [r for r in others if r.case.call not in SCANS], (OTHER_MEAN, None), 1.0)):
        over_flat = {case_name(r.case): round(r.lwgrp_us / flat[case_name(r.case)], 2)
                     for r in part if flat.get(case_name(r.case))}
        if part:
            yield [placement, name, len(part),
                   judged(geometric_mean(r.ratio for r in part), mean_limit),
                   worst_of({case_name(r.case): r.ratio for r in part}, worst_limit),
                   f"{geometric_mean(over_flat.values()):.2f}" if over_flat else "",
                   worst_of(over_flat, flat_limit) if over_flat else ""]


def against_peers(results: list[Result]) -> str:
    shapes = grouped(on_nodes(results), lambda case: case.placement)
    return table("Many ranks a node: lwgrp's time ÷ the best selector's, and ÷ its own flat time",
                 ["Shape", "Calls", "Cases", "Geometric mean", "Worst", "Over flat: mean", "Worst"],
                 (row for shape, part in shapes.items() for row in peer_rows(shape, part)))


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
