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
MAKES_REAL = "some communicators are always real"


@dataclass(frozen=True)
class Variant:
    """A way to run under the layer."""
    settings: tuple[str, ...] = ()  # each is NAME=value
    options: tuple[str, ...] = ()  # of lwgrp-run
    nodes: str = ""  # a pretend node for each rank, as letters that are repeated


# The settings that a test can ask for. variant_of() combines them.
VARIANTS = {
    "default": Variant(),
    "light": Variant(options=("--real=0",)),
    "one": Variant(options=("--real=1",)),
    "few": Variant(options=("--real=2",)),
    "eight": Variant(options=("--real=8",)),
    "lwgrp": Variant(options=("--collectives=lwgrp",)),
    "mpi": Variant(settings=("LWGRP_TUNE=shared=0",)),
    "tiny": Variant(settings=("LWGRP_TUNE=shared=6K,shared.eager=1K",)),
    "pull": Variant(settings=("LWGRP_TUNE=shared.eager=1K,shared.pull=on",)),
    "nodes": Variant(nodes="ab"),
    "checked": Variant(settings=("LWGRP_CHECK=1",), nodes="aab"),
    "check": Variant(options=("--check",)),
    "reproducible": Variant(options=("--reproducible",)),
    "thread": Variant(options=("--progress=thread",)),
    "off": Variant(options=("--off",)),
}


def variant_of(name: str) -> Variant:
    """The variant with all the settings of a name such as `light+nodes`."""
    parts = [VARIANTS[part] for part in name.split("+")]
    return Variant(tuple(setting for part in parts for setting in part.settings),
                   tuple(option for part in parts for option in part.options),
                   "".join(part.nodes for part in parts))


def preload(library: Path | str) -> str:
    """The setting that adds a library to those that the job preloads."""
    return f"LD_PRELOAD={os.environ.get('LD_PRELOAD', '')}:{library}"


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
        """All communicators were light, but for those that the program's output excuses."""
        demands = [line[len(DEMAND):] for line in out.splitlines() if line.startswith(DEMAND)]
        for line in demands:
            expect(line in self.lines, f"the report lacks '{line}': {self.lines}")
        expect(self.number("light") > 0, f"no communicator was light: {self.lines}")
        if MAKES_REAL not in out and not any(line.startswith("light: ") for line in demands):
            expect(self.number("real") == 0, f"some communicators were real: {self.lines}")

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

    def unreported(self, ranks: int, program: Sequence[str], directory: Path,
                   variant: Variant = Variant()) -> Result:
        """Run under the layer as most users do. A report would change the paths that it takes."""
        words = [*variant.settings, self.lwgrp_run, *variant.options, *program]
        if not variant.nodes:
            return self.plain(ranks, ["env", *words], directory)
        nodes = (variant.nodes * ranks)[:ranks]
        return run(self.command([["env", f"LWGRP_NODE={node}", *words] for node in nodes]),
                   directory)

    def layered(self, ranks: int, program: Sequence[str], directory: Path,
                variant: Variant = Variant()) -> tuple[Result, Report]:
        report = directory.resolve() / "report"
        report.unlink(missing_ok=True)
        result = self.unreported(ranks, [f"--report={report}", *program], directory, variant)
        expect(report.exists(), f"{shlex.join(program)} left no report\n{result.err}")
        return result, Report(report.read_text())
