"""Run real applications with and without the layer. The script `run` calls this."""
import argparse
import math
import tempfile
import time
from pathlib import Path
from statistics import median

from jobs import VARIANTS, Launcher, Result, expect

from . import hpcc, lammps, python, scalapack
from .application import Application, Job

APPLICATIONS = {application.name: application for module in (scalapack, hpcc, lammps, python)
                for application in module.APPLICATIONS}
TIMED_RUNS = 5


def numbers_of(application: Application, job: Job, result: Result) -> list[float]:
    numbers = application.judge(job, result.out)
    expect(numbers, f"{application.name} gave no numbers:\n{result.out}{result.err}")
    return numbers


def expect_close(got: list[float], want: list[float]) -> None:
    """The layer may add floating-point numbers in another order."""
    expect(len(got) == len(want) and
           all(math.isclose(a, b, rel_tol=1e-8, abs_tol=1e-10) for a, b in zip(got, want)),
           f"with the layer: {got}\nwithout it: {want}")


def check(application: Application, job: Job, launcher: Launcher) -> str:
    command = application.prepare(job)
    plain = launcher.plain(job.ranks, command, job.directory, may_fail=application.needs_layer)
    want = numbers_of(application, job, plain) if plain.status == 0 else None
    for variant in ("default", "nodes"):
        result, report = launcher.layered(job.ranks, command, job.directory, VARIANTS[variant])
        report.expect_light()
        got = numbers_of(application, job, result)
        if want:
            expect_close(got, want)
    return (f"{report.number('light'):.0f} light, {report.number('most alive at once'):.0f} at once"
            + ("" if want else "; it fails without the layer"))


def measure(application: Application, job: Job, launcher: Launcher) -> str:
    """A time is that of the whole job, with its start."""
    command = application.prepare(job)
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(TIMED_RUNS):
        numbers = []
        for seconds, program in zip(times, (command, [launcher.lwgrp_run, *command])):
            start = time.perf_counter()
            result = launcher.plain(job.ranks, program, job.directory)
            seconds.append(time.perf_counter() - start)
            numbers.append(numbers_of(application, job, result))
        expect_close(numbers[1], numbers[0])
    report = launcher.layered(job.ranks, command, job.directory)[1]
    report.expect_light()
    plain, layered = median(times[0]), median(times[1])
    return (f"{plain:.2f} s without the layer, {layered:.2f} s with it: {layered / plain:.2f}; "
            f"{report.number('light'):.0f} light")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Launcher.add_arguments(parser)
    parser.add_argument("--mpi", required=True)
    parser.add_argument("--time", action="store_true")
    parser.add_argument("names", nargs="*")
    args = parser.parse_args()
    for name in args.names:
        if name not in APPLICATIONS:
            parser.error(f"'{name}' is not one of: {' '.join(APPLICATIONS)}")
    launcher = Launcher(args.mpiexec, args.lwgrp_run)
    for application in map(APPLICATIONS.__getitem__, args.names or APPLICATIONS):
        if args.mpi not in application.mpis or (args.time and application.needs_layer):
            continue
        for ranks in (2,) if args.time or application.needs_layer else (2, 4):
            print(f"{application.name:18} {args.mpi:8} {ranks} ranks: ", end="", flush=True)
            with tempfile.TemporaryDirectory() as directory:
                job = Job(args.mpi, ranks, Path(directory), args.time)
                print((measure if args.time else check)(application, job, launcher), flush=True)


main()
