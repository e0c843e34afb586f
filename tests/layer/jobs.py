"""Start MPI jobs with and without the layer, and read the layer's report."""
from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

SECONDS_TO_A_HANG = int(os.environ.get("LWGRP_TEST_SECONDS", "200"))
DEMAND = "the report must say "


@dataclass(frozen=True)
class Variant:
    """A way to run under the layer."""
    settings: tuple[str, ...] = ()  # each is NAME=value
    options: tuple[str, ...] = ()  # of lwgrp-run
    nodes: str = ""  # a pretend node for each rank, as letters that are repeated


VARIANTS = {
    "default": Variant(),
    "mpi": Variant(settings=("LWGRP_TUNE=shared=0",)),
    "tiny": Variant(settings=("LWGRP_TUNE=shared=6K,shared.eager=1K",)),
    "nodes": Variant(nodes="ab"),
    "checked": Variant(settings=("LWGRP_CHECK=1",), nodes="aab"),
    "thread": Variant(options=("--progress=thread",)),
    "off": Variant(options=("--off",)),
}


def fail(message: str) -> NoReturn:
    sys.exit(f"FAILED: {message}")


def expect(condition: object, message: str) -> None:
    if not condition:
        fail(message)


@dataclass(frozen=True)
class Result:
    status: int
    out: str
    err: str


def run(command: Sequence[str], directory: Path, may_fail: bool = False) -> Result:
    """Run a command to its end. Its output goes to files, which no stray process can hold open."""
    directory.mkdir(parents=True, exist_ok=True)
    out, err = directory / "stdout", directory / "stderr"
    with out.open("w") as out_file, err.open("w") as err_file:
        status = subprocess.call(["timeout", "-k", "5", str(SECONDS_TO_A_HANG), *command],
                                 cwd=directory, stdin=subprocess.DEVNULL, stdout=out_file,
                                 stderr=err_file)
    result = Result(status, out.read_text(errors="replace"), err.read_text(errors="replace"))
    hung = status in (124, 137)
    if hung or (status != 0 and not may_fail):
        fail(f"{'a hang' if hung else f'status {status}'} from {shlex.join(command)}\n"
             f"{result.out[-3000:]}{result.err[-6000:]}")
    return result


class Report:
    """The lines `name: value` that the layer writes at MPI_Finalize."""

    def __init__(self, text: str) -> None:
        self.lines = text.splitlines()
        self.values = dict(line.split(": ", 1) for line in self.lines if ": " in line)

    def number(self, name: str) -> float:
        expect(name in self.values, f"the report lacks '{name}': {self.lines}")
        return float(self.values[name].split()[0])

    def expect_light(self, out: str = "") -> None:
        """Some communicators were light: as many as the program's output demands, or else all."""
        demands = [line[len(DEMAND):] for line in out.splitlines() if line.startswith(DEMAND)]
        for line in demands:
            expect(line in self.lines, f"the report lacks '{line}': {self.lines}")
        expect(self.number("light") > 0, f"no communicator was light: {self.lines}")
        if not any(line.startswith("light: ") for line in demands):
            expect(self.number("light") == self.number("communicators made"),
                   f"some communicators were not light: {self.lines}")

    def expect_off(self) -> None:
        expect(self.number("light") == 0 and self.number("communicators made") > 0,
               f"the layer was not off, or it counted nothing: {self.lines}")


@dataclass(frozen=True)
class Launcher:
    mpiexec: list[str]  # up to the number of ranks
    lwgrp_run: str

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--mpiexec", required=True, type=shlex.split,
                            help="the launcher's command, up to the number of ranks")
        parser.add_argument("--lwgrp-run", required=True, help="an absolute path")

    def command(self, programs: Sequence[Sequence[str]]) -> list[str]:
        """The command that starts a job with one of the programs on each rank."""
        words = self.mpiexec[:-1]
        for program in programs:
            words += [self.mpiexec[-1], "1", *program, ":"]
        return words[:-1]

    def plain(self, ranks: int, program: Sequence[str], directory: Path,
              may_fail: bool = False) -> Result:
        return run([*self.mpiexec, str(ranks), *program], directory, may_fail)

    def layered(self, ranks: int, program: Sequence[str], directory: Path,
                variant: Variant = Variant()) -> tuple[Result, Report]:
        report = directory.resolve() / "report"
        report.unlink(missing_ok=True)
        words = [*variant.settings, self.lwgrp_run, f"--report={report}", *variant.options,
                 *program]
        if variant.nodes:
            nodes = (variant.nodes * ranks)[:ranks]
            result = run(self.command([["env", f"LWGRP_NODE={node}", *words] for node in nodes]),
                         directory)
        else:
            result = self.plain(ranks, ["env", *words], directory)
        expect(report.exists(), f"{shlex.join(program)} left no report\n{result.err}")
        return result, Report(report.read_text())
