"""The tests of lwgrp-run and the report, and of the layer beside other tools."""
import argparse
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jobs import VARIANTS, Launcher, Report, Result, Variant, expect, run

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
        return str(self.programs / "layer-visitor")

    def preload(self, name: str) -> str:
        return f"LD_PRELOAD={os.environ.get('LD_PRELOAD', '')}:{self.programs / name}"

    def alone(self, *arguments: str) -> Result:
        """Run lwgrp-run with no MPI job."""
        return run([self.lwgrp_run, *arguments], self.directory, may_fail=True)

    def job(self, *command: str, may_fail: bool = False) -> Result:
        return self.launcher.plain(2, command, self.directory, may_fail)

    def visit(self, *arguments: str, variant: Variant = Variant()) -> tuple[Result, Report]:
        return self.launcher.layered(2, [self.visitor, *arguments], self.directory, variant)


TESTS: list[Callable[[Setup], None]] = []
test = TESTS.append


def expect_one_line(text: str, *words: str) -> None:
    expect(len(text.splitlines()) == 1 and all(word in text for word in words),
           f"expected one line with {words}, but got: {text!r}")


def expect_visit(report: Report, light: int) -> None:
    """The report is that of the visitor, and no more than one."""
    for line in ("communicators made: 3", f"light: {light}", "most alive at once: 2"):
        expect(report.lines.count(line) == 1, f"the report lacks '{line}': {report.lines}")


@test
def a_mistake_gets_one_line(setup: Setup) -> None:
    (setup.directory / "text").write_text("This file may not be executed.\n")
    cases: Sequence[tuple[list[str], str]] = (
        ([], "program"), (["--report"], "program"), (["--fast", "true"], "--fast"),
        (["--progress=never", "true"], "never"), (["--off=1", "true"], "--off"),
        (["--report=", "true"], "--report"), (["./missing"], "./missing"), (["./text"], "./text"))
    for arguments, word in cases:
        result = setup.alone(*arguments)
        expect(result.status != 0 and not result.out, f"{arguments} was accepted")
        expect_one_line(result.err, "lwgrp-run: ", word)
    expect(setup.alone("./missing").status == 127, "a missing program must give the shell's status")


@test
def the_help_names_every_option(setup: Setup) -> None:
    result = setup.alone("--help")
    expect(result.status == 0, "--help failed")
    for option in ("--report", "--off", "--force", "--progress"):
        expect(option in result.out, f"the help lacks {option}")


@test
def a_program_without_mpi_is_left_alone(setup: Setup) -> None:
    result = setup.alone("--report", "--", "sh", "-c", 'echo "$0|$1"; exit 7', "--off", "a b")
    expect(result == Result(7, "--off|a b\n", ""), f"the shell gave {result}")
    expect(setup.alone("ls") == Result(0, "stderr\nstdout\n", ""), "ls did not list the folder")


@test
def the_report_goes_to_standard_error_only_on_request(setup: Setup) -> None:
    result = setup.job(setup.lwgrp_run, setup.visitor)
    expect(END in result.out and not result.err, f"the job gave {result}")
    report = Report(setup.job(setup.lwgrp_run, "--report", setup.visitor).err)
    expect_visit(report, light=3)
    expect(report.number("real ones made for a call") == 0, f"{report.lines}")
    for part in ("seconds making and freeing them", "seconds in collectives"):
        expect(0 <= report.number(part) <= report.number("seconds in all"), f"{report.lines}")


@test
def the_report_names_the_calls_that_needed_real_communicators(setup: Setup) -> None:
    report = setup.visit("window")[1]
    expect_visit(report, light=3)
    text = report.values["real ones made for a call"]
    expect(re.fullmatch(r"2 \(.*\)", text) and
           sorted(text[3:-1].split(", ")) == ["MPI_File_open 1", "MPI_Win_allocate 1"], text)


@test
def an_unwritable_report_does_not_cost_the_run(setup: Setup) -> None:
    for path in ("missing/report", "/dev/full"):
        result = setup.job(setup.lwgrp_run, f"--report={path}", setup.visitor)
        expect(END in result.out, f"the job gave {result}")
        complaints = [line for line in result.err.splitlines() if line.startswith("lwgrp")]
        expect_one_line("\n".join(complaints), path)


@test
def one_process_turns_the_layer_off_for_the_job(setup: Setup) -> None:
    expect_visit(setup.visit(variant=VARIANTS["off"])[1], light=0)
    programs = [[setup.lwgrp_run, option, setup.visitor] for option in ("--report", "--off")]
    expect_visit(Report(run(setup.launcher.command(programs), setup.directory).err), light=0)


@test
def a_gpu_runtime_turns_the_layer_off_unless_it_is_forced(setup: Setup) -> None:
    gpu = (setup.preload("libcuda.so.1"),)
    result, report = setup.visit(variant=Variant(gpu))
    expect_visit(report, light=0)
    expect_one_line(result.err, "--force")
    result, report = setup.visit(variant=Variant(gpu, ("--force",)))
    expect_visit(report, light=3)
    expect(not result.err, result.err)


@test
def the_program_gets_the_thread_level_that_it_would_have_had(setup: Setup) -> None:
    cases: Sequence[list[str]] = ([], ["level", "1"], ["level", "3"])
    for arguments in cases:
        want = setup.job(setup.visitor, *arguments).out
        for variant in ("default", "thread"):
            result, report = setup.visit(*arguments, variant=VARIANTS[variant])
            expect(result.out == want, f"{variant} gave {result.out!r}, not {want!r}")
            expect_visit(report, light=3)


@test
def every_way_of_starting_gives_light_communicators(setup: Setup) -> None:
    report = [setup.lwgrp_run, "--report"]
    for command in ([*report, str(setup.programs / "layer-visitor-late")],
                    [*report, setup.lwgrp_run, setup.visitor],
                    [*report, "sh", "-c", '"$0" && true', setup.visitor],
                    ["env", "LWGRP_REPORT=1", str(setup.programs / "layer-visitor-linked")]):
        expect_visit(Report(setup.job(*command).err), light=3)


@test
def a_profiler_sees_the_programs_calls_and_no_others(setup: Setup) -> None:
    settings = (setup.preload("liblayer-profiler.so"), "LWGRP_TUNE=shared=0")
    result, report = setup.visit(variant=Variant(settings))
    expect_visit(report, light=3)
    expect(result.out.count("saw 2 dups, 1 allgathers and 0 isends") == 2, result.out)


@test
def a_fatal_error_names_the_programs_call(setup: Setup) -> None:
    # With no launcher, nothing can drop the message when the job is aborted.
    result = setup.alone(setup.visitor, "bad-root")
    expect(result.status != 0 and END not in result.out, f"the job went on: {result}")
    expect(re.search(r"MPI_Bcast\b.*77", result.err) and "lwgrp_comm" not in result.err, result.err)


@test
def a_wrong_setting_is_named(setup: Setup) -> None:
    for setting in ("LWGRP_LAYER=maybe", "LWGRP_TUNE=scan=lineal"):
        result = setup.alone("env", setting, setup.visitor)
        expect(setting.split("=")[0] in result.err and setting.split("=")[-1] in result.err,
               f"{setting} gave {result}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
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


if __name__ == "__main__":
    main()
