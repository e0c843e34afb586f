"""For scripts/measure-layer: run the benchmark under one MPI library, and sum up its ratios."""
import argparse
import csv
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

INIT_RUNS = 15


@dataclass(frozen=True)
class Mode:
    """A way to run the benchmark."""
    parts: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # of lwgrp-run
    settings: tuple[str, ...] = ()


MODES = {
    "default": Mode(),
    "shared=0": Mode(("messages",), settings=("LWGRP_TUNE=shared=0",)),
    "off": Mode(("lifetimes", "collectives", "messages"), options=("--off",)),
    "report": Mode(("lifetimes", "messages"), options=("--report=/dev/null",)),
    "multiple": Mode(("multiple", "lifetimes", "messages", "local")),
}
Ratios = dict[str, dict[str, list[float]]]  # for each row and case, the ratio in each run


def output_of(command: Sequence[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def add_run(ratios: Ratios, text: str) -> None:
    for part, work, size, mpi, layer, *library in csv.reader(text.splitlines()):
        row = f"{part}: {work}" if part in ("lifetimes", "local") else part
        case = f"{work}, {size} B"
        ratios[row].setdefault(case, []).append(float(layer) / float(mpi))
        if library:
            row += ", against lwgrp's own"
            ratios[row].setdefault(case, []).append(float(layer) / float(library[0]))


def print_rows(mode: str, ratios: Ratios, every_case: bool) -> None:
    for row, cases in ratios.items():
        if mode == "off" and "lwgrp" in row:
            continue
        medians = {case: median(runs) for case, runs in cases.items()}
        worst = max(medians, key=lambda case: medians[case])
        detail = f"  worst {medians[worst]:.2f} ({worst})" if len(medians) > 1 else ""
        print(f"{mode:9} {row:40} {geometric_mean(medians.values()):5.2f}{detail}", flush=True)
        for case, ratio in medians.items() if every_case and detail else ():
            print(f"{'':13} {case:36} {ratio:5.2f}")


def print_init(mpiexec: list[str], lwgrp_run: str, bench: str) -> None:
    pairs = [[float(output_of([*mpiexec, *program, "init"])) / 1000
              for program in ([bench], [lwgrp_run, bench])] for _ in range(INIT_RUNS)]
    plain, layered = (median(times) for times in zip(*pairs))
    print(f"{'init':9} {plain:.1f} ms without the layer, {layered:.1f} ms with it: "
          f"{layered - plain:+.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("mpiexec", "lwgrp_run", "bench"):
        parser.add_argument(name)
    parser.add_argument("--mode", action="append", choices=[*MODES, "init"])
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--every-case", action="store_true")
    args = parser.parse_args()
    mpiexec = ["timeout", "--foreground", "600", args.mpiexec, "-n", "2", "--bind-to", "core"]
    for name in args.mode or [*MODES, "init"]:
        if name == "init":
            print_init(mpiexec, args.lwgrp_run, args.bench)
            continue
        mode = MODES[name]
        ratios: Ratios = defaultdict(dict)
        for _ in range(args.runs):
            add_run(ratios, output_of([*mpiexec, "env", *mode.settings, args.lwgrp_run,
                                       *mode.options, args.bench, *mode.parts]))
        print_rows(name, ratios, args.every_case)


if __name__ == "__main__":
    main()
