#!/usr/bin/python3
"""Plot lwgrp-bench's CSV: split time against P, and the ratio to MPI against size.

Needs matplotlib (Debian: python3-matplotlib).
"""

import argparse
from pathlib import Path
from statistics import geometric_mean

from matplotlib.axes import Axes  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

from results import (BETTER_SELECTOR, SCANS, Result, by_timing, compared_collectives, grouped, load,
                     matching)
from text import size_name

SPLITS = {("split", "whole"): "lwgrp_comm_split of the root",
          ("split", "permuted"): "lwgrp_comm_split of a subgroup",
          ("ring_split_bin", "whole"): "lwgrp_ring_split_bin, 4 bins"}
KINDS = {"reductions": {"reduce", "allreduce", "reduce_scatter", "reduce_scatter_block"},
         "scans": SCANS,
         "bcast, gathers, scatters": {"bcast", "gather", "gatherv", "scatter", "scatterv"},
         "allgathers, alltoalls": {"allgather", "allgatherv", "alltoall", "alltoallv", "alltoallw"}}
LIBRARIES = {"mpich": "MPICH", "mpich5": "MPICH 5", "openmpi": "Open MPI", "openmpi5": "Open MPI 5"}


def split_figure(results: list[Result]) -> Figure | None:
    bare = sorted(matching(results, clock="simulated", mpi="bare", algorithm="auto"),
                  key=lambda r: r.case.ranks)
    if not matching(bare, call="split"):
        return None
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for (call, group), label in SPLITS.items():
        if points := matching(bare, call=call, group=group):
            axes.plot([r.case.ranks for r in points], [r.lwgrp_us for r in points], "o-",
                      label=label)
    if peers := [r for r in matching(bare, call="split", group="whole") if r.peer_us]:
        axes.plot([r.case.ranks for r in peers], [r.peer_us for r in peers], "s--", color="gray",
                  label="stand-in for MPICH's split")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set(xlabel="members, P", ylabel="simulated µs", ylim=(0, None),
             title="Time of a split on a simulated cluster, at 1 µs a hop")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def draw_ratios(axes: Axes, results: list[Result]) -> None:
    for colour, (kind, calls) in enumerate(KINDS.items()):
        points = [r for r in results if r.case.call in calls]
        by_size = sorted(grouped(points, lambda case: case.bytes).items())
        axes.plot([r.case.bytes for r in points], [r.ratio for r in points], ".",
                  color=f"C{colour}", alpha=0.35)
        axes.plot([size for size, _ in by_size],
                  [geometric_mean(r.ratio for r in part) for _, part in by_size],
                  color=f"C{colour}", label=kind)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.set_yscale("log", base=2)
    ticks = [size for size in (8, 1 << 10, 1 << 15, 1 << 20) if size <= axes.get_xlim()[1]]
    axes.set_xticks(ticks, list(map(size_name, ticks)))
    axes.yaxis.set_major_formatter(lambda y, _: f"{y:g}" if y >= 1 else f"1/{1 / y:g}")
    axes.grid(alpha=0.3)


def panel_title(result: Result) -> str:
    case = result.case
    peer = "the best selector" if case.mpi == BETTER_SELECTOR else case.mpi
    if case.placement:
        return "{} nodes of {} ranks".format(*case.placement.split("x"))
    return f"P = {case.ranks}, against {LIBRARIES.get(peer, peer)}"


def ratio_figure(results: list[Result], clock: str) -> Figure | None:
    sized = [r for r in compared_collectives(matching(results, clock=clock)) if r.case.bytes]
    settings = sorted(grouped(sized, lambda c: (c.ranks, c.placement, c.mpi)).items())
    columns = [part for _, part in settings if len({r.case.bytes for r in part}) > 2]
    if not columns:
        return None
    timings = list(by_timing([r for part in columns for r in part]))
    figure = Figure(figsize=(max(7, 1 + 3 * len(columns)), 1.4 + 2.9 * len(timings)),
                    layout="constrained")
    # A legend inside a panel would hide points, so it has a strip of its own.
    body, strip = figure.subfigures(2, 1, height_ratios=(10 * len(timings), 1))
    panels = body.subplots(len(timings), len(columns), sharex="col", sharey=True, squeeze=False)
    for row, timing in zip(panels, timings):
        for axes, part in zip(row, columns):
            draw_ratios(axes, by_timing(part).get(timing, []))
        row[0].set_ylabel("lwgrp's time ÷ MPI's"
                          + (f"\nshort calls: {timing}" if clock == "real" else ""))
    for top, bottom, part in zip(panels[0], panels[-1], columns):
        top.set_title(panel_title(part[0]))
        bottom.set_xlabel("size in all")
    strip.legend(*panels[0][0].get_legend_handles_labels(), loc="center", ncol=len(KINDS),
                 fontsize="small", frameon=False)
    body.suptitle(f"Collectives in {clock} time: a dot a call, and their geometric means")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--into", type=Path, default=Path(__file__).resolve().parents[2] / "docs",
                        metavar="FOLDER", help="where the pictures go (default: docs/)")
    arguments, results = load(parser)
    if not arguments.into.is_dir():
        parser.error(f"--into is '{arguments.into}', which is not a folder")
    on_one_machine = [r for r in results if "tcp" not in r.case.mpi]
    on_nodes = [r for r in results if r.case.placement]
    one_a_node = matching(results, placement="")
    for name, figure in (("split-time.png", split_figure(results)),
                         ("ratio-real.png", ratio_figure(on_one_machine, "real")),
                         ("ratio-nodes.png", ratio_figure(on_nodes, "simulated")),
                         ("ratio-simulated.png", ratio_figure(one_a_node, "simulated"))):
        if figure:
            figure.savefig(arguments.into / name, dpi=110)
        print(f"Wrote {arguments.into / name}" if figure else f"The files have no data for {name}")


if __name__ == "__main__":
    main()
