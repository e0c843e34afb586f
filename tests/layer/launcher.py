"""The tests of lwgrp-run, its settings and the report."""
import re
from collections.abc import Sequence

from jobs import Report, Result, expect, run, variant_of
from scenarios import END, LIGHT, Setup, expect_complaint, expect_one_line, expect_visit, main, test

WRONG_CREDITS = ("-1", "many", "1.5", "1000001", "99999999999999999999")
WRONG_RULES = ("allreduse", "iallreduce", "Bcast", "rack.bcast", "bcast=maybe", "bcast:3-8",
               "bcast:0-1X", "barrier:0-8", "alltoallv:8-=mpi")


@test
def a_mistake_gets_one_line(setup: Setup) -> None:
    (setup.directory / "text").write_text("This file may not be executed.\n")
    cases: Sequence[tuple[list[str], str]] = (
        ([], "program"), (["--report"], "program"), (["--fast", "true"], "--fast"),
        (["--progress=never", "true"], "never"), (["--off=1", "true"], "--off"),
        (["--reproducible", "--off", "true"], "--off"),
        (["--collectives=mpi", "--reproducible", "true"], "--collectives"),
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
    for option in ("--report", "--off", "--force", "--progress", "--real", "--collectives",
                   "--check", "--reproducible"):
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
    expect_visit(report, light=0)
    expect(report.number("real ones made for a call") == 0, f"{report.lines}")
    for part in ("seconds making and freeing them", "seconds in collectives"):
        expect(0 <= report.number(part) <= report.number("seconds in all"), f"{report.lines}")


@test
def the_report_names_the_calls_that_needed_real_communicators(setup: Setup) -> None:
    report = setup.visit("window", variant=LIGHT)[1]
    expect_visit(report, light=3)
    text = report.values["real ones made for a call"]
    expect(re.fullmatch(r"2 \(.*\)", text) and
           sorted(text[3:-1].split(", ")) == ["MPI_File_open 1", "MPI_Win_allocate 1"], text)
    report = setup.visit("window")[1]
    expect(report.number("real ones made for a call") == 0, f"{report.lines}")


@test
def an_unwritable_report_does_not_cost_the_run(setup: Setup) -> None:
    for path in ("missing/report", "/dev/full"):
        result = setup.job(setup.lwgrp_run, f"--report={path}", setup.visitor)
        expect(END in result.out, f"the job gave {result}")
        expect_complaint(result, path)


@test
def one_process_turns_the_layer_off_for_the_job(setup: Setup) -> None:
    expect_visit(setup.visit(variant=variant_of("light+off"))[1], light=0)
    programs = [[setup.lwgrp_run, "--real=0", option, setup.visitor]
                for option in ("--report", "--off")]
    expect_visit(Report(run(setup.launcher.command(programs), setup.directory).err), light=0)


@test
def the_program_gets_the_thread_level_that_it_would_have_had(setup: Setup) -> None:
    cases: Sequence[list[str]] = ([], ["level", "1"], ["level", "3"])
    for arguments in cases:
        want = setup.job(setup.visitor, *arguments).out
        for variant, light in (("default", 0), ("light+thread", 3)):
            result, report = setup.visit(*arguments, variant=variant_of(variant))
            expect(result.out == want, f"{variant} gave {result.out!r}, not {want!r}")
            expect_visit(report, light)


@test
def every_way_of_starting_gives_light_communicators(setup: Setup) -> None:
    report = [setup.lwgrp_run, "--report", "--real=0"]
    for command in ([*report, setup.program("visitor-late")],
                    [*report, setup.lwgrp_run, setup.visitor],
                    [*report, "sh", "-c", '"$0" && true', setup.visitor],
                    ["env", "LWGRP_REPORT=1", "LWGRP_REAL=0", setup.program("visitor-linked")]):
        expect_visit(Report(setup.job(*command).err), light=3)


@test
def a_fatal_error_names_the_programs_call(setup: Setup) -> None:
    # With no launcher, nothing can drop the message when the job is aborted.
    result = setup.alone("--real=0", setup.visitor, "bad-root")
    expect(result.status != 0 and END not in result.out, f"the job went on: {result}")
    expect(re.search(r"MPI_Bcast\b.*77", result.err) and "lwgrp_comm" not in result.err, result.err)


@test
def a_wrong_credit_or_rule_is_named_before_the_job_starts(setup: Setup) -> None:
    cases = [(f"--real={credit}", credit) for credit in WRONG_CREDITS] + [("--real=", "--real")]
    cases += [(f"--collectives=mpi,{rule},barrier", rule) for rule in WRONG_RULES]
    for option, word in cases:
        result = setup.alone(option, "echo", "started")
        expect(result.status == 125 and not result.out, f"{option} gave {result}")
        expect_one_line(result.err, "lwgrp-run: ", word)


@test
def the_edges_of_credits_and_rules_are_accepted(setup: Setup) -> None:
    for option in ("--real=0", "--real=1000000", "--collectives=auto,all=mpi,node.all",
                   "--collectives=network.reduce_scatter_block:-1G,exscan:1M-,scan:0-1=lwgrp"):
        expect(setup.alone(option, "true") == Result(0, "", ""), f"{option} was refused")


@test
def a_wrong_variable_is_named(setup: Setup) -> None:
    for setting in ("LWGRP_LAYER=maybe", "LWGRP_TUNE=scan=lineal"):
        result = setup.alone("env", setting, setup.visitor)
        expect(setting.split("=")[0] in result.err and setting.split("=")[-1] in result.err,
               f"{setting} gave {result}")
    for name, value in (("LWGRP_REAL", "many"), ("LWGRP_COLLECTIVES", "bcast:3-8")):
        result = setup.alone("env", f"{name}={value}", setup.visitor)
        expect(result.status != 0 and END not in result.out, f"{name} gave {result}")
        expect_complaint(result, name, value)


@test
def processes_whose_settings_differ_get_one_line(setup: Setup) -> None:
    for setting in ("LWGRP_REAL=5", "LWGRP_COLLECTIVES=mpi", "LWGRP_TUNE=allreduce=recursive",
                    "LWGRP_CHECK=1"):
        usual = [setup.lwgrp_run, setup.visitor]
        result = run(setup.launcher.command([usual, ["env", setting, *usual], usual]),
                     setup.directory, may_fail=True)
        expect(result.status != 0 and END not in result.out, f"{setting} gave {result}")
        expect_complaint(result, setting.split("=")[0])


@test
def the_default_credit_is_1024(setup: Setup) -> None:
    report = setup.visit("many")[1]
    counts = [report.number(name) for name in ("communicators made", "real", "light")]
    expect(counts == [1103, 1024, 79], f"{report.lines}")


if __name__ == "__main__":
    main()
