#!/usr/bin/env python3
"""Summarise lwgrp-bench's CSV as Markdown tables, beside the project's targets."""

import argparse
from collections.abc import Iterator
from statistics import geometric_mean

from nodes import against_peers, placements
from results import (BETTER_SELECTOR, HOLES, LONGEST_SHORT, MESSAGES, NONBLOCKING, PATTERNS,
                     PENDING, SCANS, SINGLE, Case, Result, by_timing, compared_collectives, grouped,
                     load, matching)
from text import case_name, ceil_log2, judged, setting, show, size_name, table

Row = list[object]

# The targets. Those for real runs hold at 2 ranks, and go by scripts/measure's labels.
REAL_MEAN_AND_WORST = {"mpich": (0.4, 1.3), "mpich5": (0.4, 1.3),
                       "openmpi": (0.6, 1.15), "openmpi5": (0.6, 1.15)}
MPICH5_SHARED_CALLS = ("barrier", "bcast", "reduce", "allreduce")  # it runs them in shared memory
MPICH5_SHARED_MEAN = 0.75
NONBLOCKING_WORST = 1.4
REAL_CONSTRUCTOR = {("split", "mpich"): 0.2, ("split", "openmpi"): 0.12,
                    ("range", "mpich"): 0.033, ("range", "openmpi"): 0.033,
                    **{("split_allreduce", mpi): 0.15 for mpi in REAL_MEAN_AND_WORST}}
MESSAGES_MEAN, BACKLOG_WORST = 0.8, 2
MANY_PENDING_WORST, BESIDE_WORST = 3, 1.3
LIVE_GROUP_BYTES = 256
SIMULATED_MEAN, SIMULATED_WORST = 0.75, 1.15
SIMULATED_SCAN_MEAN, SIMULATED_SCAN_WORST = 0.35, 1.35
SPLIT_SENT_BYTES, SPLIT_SCRATCH_BYTES, SPLIT_KEPT_BYTES = 16_000, 64_000, 512
SMALL_GROUP = 128


def at_target_setting(case: Case) -> bool:
    return case.clock == "real" and case.ranks == 2 and case.mpi in REAL_MEAN_AND_WORST


def ratio_rows(timing: str, results: list[Result]) -> Iterator[Row]:
    case = results[0].case
    name_of_setting = setting(case)
    if len(sizes := sorted({r.case.ranks for r in results})) > 1:
        name_of_setting = f"{case.clock}, {case.mpi}, P = {' + '.join(map(str, sizes))}"
    parts: list[tuple[str, list[Result], float | None, float | None]]
    if case.mpi == BETTER_SELECTOR:
        scans = [r for r in results if r.case.call in SCANS]
        others = [r for r in results if r.case.call not in SCANS]
        parts = [("all but scans", others, SIMULATED_MEAN, SIMULATED_WORST),
                 ("scans", scans, SIMULATED_SCAN_MEAN, SIMULATED_SCAN_WORST)]
    elif at_target_setting(case):
        parts = [("all", results, *REAL_MEAN_AND_WORST[case.mpi])]
        if case.mpi == "mpich5":
            shared = [r for r in results if r.case.call in MPICH5_SHARED_CALLS]
            parts.append((", ".join(MPICH5_SHARED_CALLS), shared, MPICH5_SHARED_MEAN, None))
    else:
        parts = [("all", results, None, None)]
    for name, part, mean_limit, worst_limit in parts:
        if part:
            worst = max(part, key=lambda r: r.ratio)
            yield [name_of_setting, timing, name, len(part),
                   judged(geometric_mean(r.ratio for r in part), mean_limit),
                   judged(worst.ratio, worst_limit), case_name(worst.case),
                   sum(r.ratio > 1.005 for r in part)]


def ratios(results: list[Result]) -> str:
    compared = compared_collectives(matching(results, placement=""))
    settings = list(grouped(compared, setting).values())
    swept = [r for r in compared if r.case.mpi == BETTER_SELECTOR and r.case.ranks <= SMALL_GROUP]
    if len({r.case.ranks for r in swept}) > 1:
        settings.append(swept)
    return table("Collectives: lwgrp's time ÷ MPI's",
                 ["Setting", "Timing", "Calls", "Cases", "Geometric mean", "Worst", "Worst case",
                  "Losses"],
                 (row for part in settings for timing, cases in by_timing(part).items()
                  for row in ratio_rows(timing, cases)))


def nonblocking_row(results: list[Result]) -> Row:
    shortest = min(results, key=lambda r: r.case.bytes)
    worst = max(results, key=lambda r: r.ratio)
    limit = NONBLOCKING_WORST if at_target_setting(worst.case) else None
    return [setting(worst.case), worst.case.timing,
            f"{shortest.ratio:.2f} at {size_name(shortest.case.bytes)}",
            f"{geometric_mean(r.ratio for r in results):.2f}",
            f"{judged(worst.ratio, limit)} at {size_name(worst.case.bytes)}"]


def nonblocking(results: list[Result]) -> str:
    short = [r for r in matching(results, call=NONBLOCKING, group="whole", algorithm="auto")
             if r.case.bytes <= LONGEST_SHORT and r.ratio > 0]
    parts = grouped(short, lambda case: (setting(case), case.timing)).values()
    return table(f"An iallreduce and its wait ÷ the blocking call, to {size_name(LONGEST_SHORT)}",
                 ["Setting", "Timing", "Shortest", "Geometric mean", "Worst"],
                 map(nonblocking_row, parts))


def message_rows(results: list[Result]) -> Iterator[Row]:
    targeted = at_target_setting(results[0].case)
    exchanges = [r for r in results if r.case.call != "backlog"]
    for timing, part in by_timing(exchanges).items():
        worst = max(part, key=lambda r: r.ratio)
        backlog = matching(results, call="backlog", timing=timing)
        yield [setting(worst.case), timing,
               judged(geometric_mean(r.ratio for r in part), MESSAGES_MEAN if targeted else None),
               f"{worst.ratio:.2f}", case_name(worst.case),
               judged(backlog[0].ratio, BACKLOG_WORST) if backlog else ""]


def messages(results: list[Result]) -> str:
    chosen = [r for r in matching(results, group="whole")
              if r.case.call in {*MESSAGES, "backlog"} and r.ratio > 0]
    return table("Ping-pong and exchange ÷ MPI's, and a receive with a backlog ÷ one without",
                 ["Setting", "Timing", "Geometric mean", "Worst", "Worst case", "Backlog"],
                 (row for part in grouped(chosen, setting).values() for row in message_rows(part)))


def family(results: list[Result], calls: set[str], title: str) -> str:
    chosen = [r for r in matching(results, group="whole") if r.case.call in calls and r.ratio > 0]
    parts = [(timing, cases, max(cases, key=lambda r: r.ratio))
             for part in grouped(chosen, setting).values()
             for timing, cases in by_timing(part).items()]
    return table(title, ["Setting", "Timing", "Geometric mean", "Worst", "Worst case"],
                 ([setting(worst.case), timing, f"{geometric_mean(r.ratio for r in cases):.2f}",
                   f"{worst.ratio:.2f}", case_name(worst.case)] for timing, cases, worst in parts))


def pending(results: list[Result]) -> str:
    chosen = [r for r in matching(results, group="whole") if r.case.call in PENDING and r.ratio > 0]
    return table("Many pending messages ÷ MPI's, and a ping-pong beside idle requests ÷ one alone",
                 ["Setting", "Call", "Timing", "Ratio"],
                 ([setting(r.case), r.case.call, r.case.timing,
                   judged(r.ratio, BESIDE_WORST if "beside" in r.case.call else MANY_PENDING_WORST)]
                  for r in chosen))


def worst_cases(results: list[Result], count: int) -> str:
    settings = grouped(compared_collectives(results), setting).values()
    return table("Collectives: the worst cases",
                 ["Setting", "Case", "Timing", "lwgrp µs", "MPI µs", "Ratio"],
                 ([setting(r.case), case_name(r.case), r.case.timing, f"{r.lwgrp_us:.2f}",
                   f"{r.peer_us:.2f}", f"{r.ratio:.2f}"]
                  for part in settings for r in sorted(part, key=lambda r: -r.ratio)[:count]))


def permuted_rows(results: list[Result]) -> Iterator[Row]:
    whole = {case_name(r.case): r for r in matching(results, group="whole") if r.lwgrp_us}
    pairs = [(r, whole[case_name(r.case)]) for r in matching(results, group="permuted")
             if r.lwgrp_us and case_name(r.case) in whole]
    allgather = whole.get("allgather 8 B")
    if pairs and allgather:
        worst, its_whole = max(pairs, key=lambda pair: pair[0].lwgrp_us - pair[1].lwgrp_us)
        slower = dict.fromkeys(p.case.call for p, w in pairs if p.lwgrp_us > 1.05 * w.lwgrp_us)
        yield [permuted_setting(worst.case),
               f"{geometric_mean(p.lwgrp_us / w.lwgrp_us for p, w in pairs):.2f}",
               judged(round((worst.lwgrp_us - its_whole.lwgrp_us) / allgather.lwgrp_us, 2), 1),
               case_name(worst.case), ", ".join(slower) or "none"]


def permuted_setting(case: Case) -> str:
    """A simulated run with no peer has the same costs as those with a selector."""
    return setting(case._replace(mpi=BETTER_SELECTOR) if case.mpi == "alone" else case)


def permuted(results: list[Result]) -> str:
    collectives = [r for r in matching(results, algorithm="auto", timing=SINGLE, placement="")
                   if r.is_collective]
    return table("Collectives: a permuted group with no index ÷ the whole job",
                 ["Setting", "Geometric mean", "Most added, in short allgathers", "In",
                  "Calls ever 5% slower"],
                 (row for part in grouped(collectives, permuted_setting).values()
                  for row in permuted_rows(part)))


def split_bound_us(case: Case) -> int | None:
    q = ceil_log2(case.ranks)
    if case.mpi != "bare" or case.call not in ("split", "ring_split_bin"):
        return None
    doubles = case.call == "split" and case.group != "whole" and case.ranks > SMALL_GROUP
    return 2 * q + 1 if doubles else q + 1


def constructor_row(result: Result) -> Row:
    case = result.case
    is_split = case.clock == "simulated" and case.call == "split"
    ratio_limit = REAL_CONSTRUCTOR.get((case.call, case.mpi)) if case.ranks == 2 else None
    kept_limit = LIVE_GROUP_BYTES if case.call.startswith("live_") and case.ranks == 2 else None
    return [case.call, case.group, case.mpi, case.ranks, case.timing,
            judged(result.lwgrp_us, split_bound_us(case), ".3f"),
            f"{result.peer_us:.3f}" if result.peer_us else "",
            judged(result.ratio, ratio_limit, ".3f") if result.peer_us else "",
            result.messages,
            judged(result.sent_bytes, SPLIT_SENT_BYTES if is_split else None, "d"),
            judged(result.scratch_bytes, SPLIT_SCRATCH_BYTES if is_split else None, "d"),
            judged(result.kept_bytes, SPLIT_KEPT_BYTES if is_split else kept_limit, "d")]


def constructors(results: list[Result], clock: str, peer: str) -> str:
    chosen = [r for r in matching(results, clock=clock, algorithm="auto") if r.makes_group]
    chosen.sort(key=lambda r: (r.case.call, r.case.group != "whole", r.case.ranks))
    return table(f"Making and freeing a group, in {clock} time, against {peer}",
                 ["Call", "Parent", "MPI", "P", "Timing", "lwgrp µs", "Peer µs", "Ratio",
                  "Messages", "Sent B", "Scratch B", "Kept B"], map(constructor_row, chosen))


def grid(results: list[Result]) -> str:
    sizes = sorted({r.case.bytes for r in results})
    rows = []
    for name, part in grouped(results, lambda case: (case.call, case.algorithm)).items():
        cells = {r.case.bytes: f"{r.ratio:.2f}" for r in part}
        rows.append([*name, *(cells.get(size, "") for size in sizes)])
    case = results[0].case
    return table(f"Every ratio: {setting(case)}, {case.group}, {case.timing}",
                 ["Call", "Algorithm", *map(size_name, sizes)], rows)


def grids(results: list[Result]) -> str:
    compared = [r for r in results if r.peer_us]
    parts = grouped(compared, lambda case: (setting(case), case.group, case.timing))
    return "".join(map(grid, parts.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worst", type=int, default=5, metavar="N",
                        help="how many of each setting's worst cases to list (default: 5)")
    parser.add_argument("--grid", action="store_true",
                        help="also print every ratio, by call, algorithm and size")
    arguments, results = load(parser)
    if arguments.worst < 0:
        parser.error(f"--worst is {arguments.worst}, but must be 0 or more")
    results.sort(key=lambda r: (r.case.clock, r.case.mpi, r.case.ranks))
    report = (constructors(results, "real", "MPI's own call")
              + constructors(results, "simulated", "a stand-in for MPICH's split")
              + against_peers(results) + placements(results)
              + ratios(results) + nonblocking(results) + messages(results) + pending(results)
              + family(results, PATTERNS, "Halos, wildcards, probes and vectors ÷ MPI's")
              + family(results, HOLES, "Collectives on data with holes ÷ MPI's")
              + permuted(results)
              + worst_cases(results, arguments.worst) + (grids(results) if arguments.grid else ""))
    show(report or "No result has an automatic algorithm and a peer; try --grid.")


if __name__ == "__main__":
    main()
