"""For scripts/measure-layer: run the benchmark under one MPI library, and sum up its ratios."""
import argparse
import csv
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

INIT_RUNS = 15
SIZES = "32,256,2K,16K,128K,1M"
COLLECTIVES = ("collectives", "other-collectives")
PARTS_WITH_SIZES = ("messages", *COLLECTIVES)
PARTS = (*PARTS_WITH_SIZES, "constructors", "windows", "loop", "local")


@dataclass(frozen=True)
class Mode:
    """A way to run the benchmark."""
    parts: tuple[str, ...]  # unless the user names some
    settings: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # for the benchmark
    nodes: str = "aa"  # the pretend node of each rank


MODES = {
    "node": Mode(PARTS),
    "nodes": Mode((*PARTS_WITH_SIZES, "constructors", "windows"), nodes="ab"),
    "multiple": Mode(("messages",), words=("multiple",)),
    "tcp": Mode(("messages",)),
    "real=0": Mode(("messages", "collectives", "constructors"), settings=("LWGRP_REAL=0",)),
    "light-nodes": Mode(PARTS_WITH_SIZES, settings=("LWGRP_REAL=0",), nodes="ab"),
    "light-returning": Mode(("messages", "collectives"), settings=("LWGRP_REAL=0",),
                            words=("returning",), nodes="ab"),
    "light-tcp": Mode(PARTS_WITH_SIZES, settings=("LWGRP_REAL=0",)),
    "off": Mode(("messages", "collectives"), settings=("LWGRP_LAYER=off",)),
    "report": Mode(("messages",), settings=("LWGRP_REPORT=/dev/null",)),
    "check": Mode(("messages", "collectives"), settings=("LWGRP_CHECK=1",)),
}
ALL_MODES = (*MODES, "init", "alive", "growth", "instructions")
PLACEMENTS = {"node": "aa", "nodes": "ab"}


@dataclass(frozen=True)
class Case:
    """Each figure is the median over the runs. The times are in microseconds."""
    name: str
    ratio: float
    mpi: float
    layer: float


def output_of(command: Sequence[str]) -> str:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)
    if result.returncode != 0:
        sys.exit(f"measure-layer: status {result.returncode} from {shlex.join(command)}")
    return result.stdout


def job_of(mpiexec: str, programs: Sequence[Sequence[str]], nodes: str) -> list[str]:
    """A rank for each program. A third one only sleeps, and so may share a core."""
    ranks = [word for program, node in zip(programs, nodes)
             for word in (":", "-n", "1", "env", f"LWGRP_NODE={node}", *program)]
    return ["timeout", "--foreground", "600", "env", "OMPI_MCA_rmaps_base_oversubscribe=1",
            "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
            "OMPI_MCA_mpi_yield_when_idle=0", mpiexec,
            "--bind-to", "core" if len(nodes) == 2 else "none", *ranks[1:]]


def local_job(mpiexec: str, program: Sequence[str], nodes: str = "aa") -> list[str]:
    return job_of(mpiexec, [program] * len(nodes), nodes)


def cases_of(outputs: Sequence[str]) -> list[Case]:
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for work, size, mpi, layer in csv.reader("".join(outputs).splitlines()):
        times[work if size == "0" else f"{work}, {size} B"].append((float(mpi), float(layer)))
    return [Case(name, median(layer / mpi for mpi, layer in runs),
                 median(mpi for mpi, _ in runs), median(layer for _, layer in runs))
            for name, runs in times.items()]


def print_case(mode: str, label: str, case: Case) -> None:
    print(f"{mode:9} {label:42} {case.ratio:5.2f}  {case.layer:.3f} / {case.mpi:.3f} us")


def print_mean(mode: str, label: str, cases: Sequence[Case]) -> None:
    worst = max(cases, key=lambda case: case.ratio)
    print(f"{mode:9} {label:42} {geometric_mean(case.ratio for case in cases):5.2f}"
          f"  worst {worst.ratio:.2f} ({worst.name})")


def print_mode(name: str, args: argparse.Namespace) -> None:
    mode = MODES[name]
    results: dict[str, list[Case]] = {}
    for part in args.part or mode.parts:
        program = ["env", *mode.settings, args.lwgrp_run, str(args.programs / "lwgrp-layer-bench"),
                   *mode.words, part, *args.sizes]
        job = ([args.two_hosts, "run", *program] if name.endswith("tcp")
               else local_job(args.mpiexec, program, mode.nodes))
        results[part] = cases = cases_of([output_of(job) for _ in range(args.runs)])
        if part in PARTS_WITH_SIZES:
            print_mean(name, part, cases)
            for case in cases if args.every_case else ():
                print_case("", f"  {case.name}", case)
        else:
            for case in cases:
                print_case(name, f"{part}: {case.name}", case)
        sys.stdout.flush()
    if all(part in results for part in COLLECTIVES):
        print_mean(name, "collectives of every form",
                   [case for part in COLLECTIVES for case in results[part]])


def print_init(args: argparse.Namespace) -> None:
    bench = [str(args.programs / "lwgrp-layer-bench"), "init"]
    pairs = [[float(output_of(local_job(args.mpiexec, program))) / 1000
              for program in (bench, [args.lwgrp_run, *bench])] for _ in range(INIT_RUNS)]
    plain, layered = (median(times) for times in zip(*pairs))
    print(f"{'init':9} {plain:.1f} ms without the layer, {layered:.1f} ms with it: "
          f"{layered - plain:+.1f} ms")


def print_alive(args: argparse.Namespace) -> None:
    demo = [args.lwgrp_run, str(args.programs / "demo-unchanged")]
    print(f"{'alive':9} {output_of(local_job(args.mpiexec, demo)).splitlines()[-1].strip()}")


def print_growth(args: argparse.Namespace) -> None:
    program = [args.lwgrp_run, "--real=0", str(args.programs / "lwgrp-layer-growth")]
    for name, nodes in (*PLACEMENTS.items(), ("node", "aaa")):
        job = local_job(args.mpiexec, program, nodes)
        for case in cases_of([output_of(job) for _ in range(args.runs)]):
            print_case(name, case.name, case)


def instructions_in(profile: Path) -> tuple[int, int]:
    """All instructions, and those in the layer's own files."""
    total = own = 0
    is_own = False
    lines = iter(profile.read_text().splitlines())
    for line in lines:
        if line.startswith("ob="):
            is_own = "liblwgrp" in line
        elif line.startswith("calls="):
            next(lines)  # the cost of the callee, which has lines of its own
        elif line[:1].isdigit() and " " in line:
            total += int(line.split()[1])
            own += is_own * int(line.split()[1])
    return total, own


def print_instructions(args: argparse.Namespace) -> None:
    for name, nodes in PLACEMENTS.items():
        for part, size in (("halos", "64"), ("collectives", "32")):
            launcher = [args.lwgrp_run, "--real=0"]
            bench = [str(args.programs / "lwgrp-layer-bench"), "count", part, size]
            with tempfile.TemporaryDirectory() as folder:
                callgrind = ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=counted",
                             "--dump-after=end_of_count", "--compress-strings=no",
                             "--compress-pos=no", f"--callgrind-out-file={folder}/out"]
                # The benchmark's communicator has the ranks in reverse.
                programs = [[*launcher, *bench], [*launcher, *callgrind, *bench]]
                rows = output_of(job_of(args.mpiexec, programs, nodes)).splitlines()
                for i, (work, _bytes, calls) in enumerate(csv.reader(rows[::2])):
                    each = int(calls) * (6 if part == "halos" else 1)  # a send and its receive
                    mpi, _ = instructions_in(Path(f"{folder}/out.{2 * i + 1}"))
                    layer, own = instructions_in(Path(f"{folder}/out.{2 * i + 2}"))
                    print(f"{name:9} {f'{work}, {size} B':42} {layer / mpi:5.2f}  {layer // each}"
                          f" / {mpi // each} instructions, {own // each} of them lwgrp's")


def sizes_in_bytes(text: str) -> list[str]:
    units = {"K": 1 << 10, "M": 1 << 20}
    return [str(int(size[:-1]) * units[size[-1]] if size[-1:] in units else int(size))
            for size in text.split(",")]


def main() -> None:
    parser = argparse.ArgumentParser(prog="measure-layer", description=__doc__)
    parser.add_argument("--mpiexec", required=True)
    parser.add_argument("--lwgrp-run", required=True)
    parser.add_argument("--programs", required=True, type=Path, help="the benchmark's folder")
    parser.add_argument("--two-hosts", help="that script, if it can run these programs")
    parser.add_argument("--mode", action="append", choices=ALL_MODES)
    parser.add_argument("--part", action="append", choices=PARTS)
    parser.add_argument("--sizes", type=sizes_in_bytes, default=SIZES)
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--every-case", action="store_true")
    args = parser.parse_args()
    for name in args.mode or (MODES if args.part else ALL_MODES):
        if name == "init":
            print_init(args)
        elif name == "alive":
            print_alive(args)
        elif name == "growth":
            print_growth(args)
        elif name == "instructions":
            print_instructions(args)
        elif name.endswith("tcp") and not args.two_hosts:
            print(f"{name:9} skipped: it needs Debian's Open MPI and the right to make namespaces")
        else:
            print_mode(name, args)


if __name__ == "__main__":
    main()
