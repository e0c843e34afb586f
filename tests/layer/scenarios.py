"""What the scripts share whose tests each start jobs in a way of their own."""
import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from jobs import VARIANTS, Launcher, Report, Result, Variant, expect, preload, run

END = "ran to its end"


@dataclass(frozen=True)
class Setup:
    """What a test works with."""
    launcher: Launcher
    programs: Path  # where the sources in programs/ were built
    directory: Path

    @property
    def lwgrp_run(self) -> str:
        return self.launcher.lwgrp_run

    @property
    def visitor(self) -> str:
        return self.program("visitor")

    def program(self, name: str) -> str:
        return str(self.programs / f"layer-{name}")

    def preload(self, name: str) -> str:
        return preload(self.programs / name)

    def alone(self, *arguments: str) -> Result:
        """Run lwgrp-run with no MPI job."""
        return run([self.lwgrp_run, *arguments], self.directory, may_fail=True)

    def job(self, *command: str, may_fail: bool = False) -> Result:
        return self.launcher.plain(2, command, self.directory, may_fail)

    def visit(self, *arguments: str, variant: Variant = Variant()) -> tuple[Result, Report]:
        return self.launcher.layered(2, [self.visitor, *arguments], self.directory, variant)


LIGHT = VARIANTS["light"]
TESTS: list[Callable[[Setup], None]] = []
test = TESTS.append


def expect_one_line(text: str, *words: str) -> None:
    expect(len(text.splitlines()) == 1 and all(word in text for word in words),
           f"expected one line with {words}, but got: {text!r}")


def expect_complaint(result: Result, *words: str) -> None:
    """The layer wrote one line with the words. The launcher may have added lines of its own."""
    expect_one_line("\n".join(line for line in result.err.splitlines() if line.startswith("lwgrp")),
                    *words)


def expect_visit(report: Report, light: int) -> None:
    """The report is that of the visitor, and no more than one."""
    for line in ("communicators made: 3", f"real: {3 - light}", f"light: {light}",
                 "most alive at once: 2"):
        expect(report.lines.count(line) == 1, f"the report lacks '{line}': {report.lines}")


def main() -> None:
    parser = argparse.ArgumentParser()
    Launcher.add_arguments(parser)
    parser.add_argument("programs", type=Path)
    parser.add_argument("names", nargs="*", help="the tests to run; the default is all")
    args = parser.parse_args()
    tests = {function.__name__: function for function in TESTS}
    for name in args.names or tests:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as directory:
            tests[name](Setup(Launcher(args.mpiexec, args.lwgrp_run), args.programs.resolve(),
                              Path(directory)))
