"""The tests of the report's places, and of its survival."""
import re
import subprocess

from jobs import Report, Result, expect, variant_of
from marks import at
from scenarios import END, Setup, main, test

LEAK = (f"by MPI_Comm_dup in leaky_solve {at('solver.c', 'leak')}, "
        f"from step {at('leaks.c', 'step')}, from main {at('leaks.c', 'main')}")
TIDY = (f"by MPI_Comm_dup in tidy_solve {at('solver.c', 'tidy')}, "
        f"from step {at('leaks.c', 'tidy step')}, from main {at('leaks.c', 'main')}")


def listed(report: Report, heading: str) -> list[str]:
    starts = [i for i, line in enumerate(report.lines) if line.startswith(heading)]
    expect(starts, f"the report lacks '{heading}': {report.lines}")
    rest = report.lines[starts[0] + 1:]
    end = next((i for i, line in enumerate(rest) if not line.startswith("  ")), len(rest))
    return [line[2:] for line in rest[:end]]


def report_of(setup: Setup, variant: str, program: str, *arguments: str) -> Report:
    command = [setup.program(program), *arguments]
    return setup.launcher.layered(2, command, setup.directory, variant_of(variant))[1]


def expect_leaks(report: Report, *lines: str) -> None:
    expect(listed(report, "never freed") == list(lines), f"expected {lines}: {report.lines}")
    expect(report.number("never freed") == sum(int(line.split()[0]) for line in lines),
           f"{report.lines}")


@test
def the_list_names_the_function_that_leaks_and_not_the_one_that_frees(setup: Setup) -> None:
    for variant, times in (("default", 3000), ("light+nodes", 100), ("off", 100)):
        report = report_of(setup, variant, "leaks", "solver", str(times))
        expect_leaks(report, f"{times} {LEAK}")
        expect(sorted(listed(report, "made most often")) == [f"{times} {LEAK}", f"{times} {TIDY}"],
               f"{report.lines}")


@test
def stacks_of_one_depth_are_told_apart(setup: Setup) -> None:
    report = report_of(setup, "default", "leaks", "lines")
    expect([line.split(", from main")[0] for line in listed(report, "never freed")] ==
           [f"{times} by MPI_Comm_dup in leaky_solve {at('solver.c', 'leak')}, "
            f"from leak_from_two_lines {at('leaks.c', mark)}"
            for times, mark in ((4, "often"), (1, "once"))], f"{report.lines}")


@test
def windows_and_files_count_and_mpis_own_communicators_do_not(setup: Setup) -> None:
    for variant in ("default", "light", "off"):
        report = report_of(setup, variant, "leaks", "others")
        expect([line.split(", from")[0] for line in listed(report, "never freed")] ==
               [f"2 by MPI_Win_allocate in leak_others {at('leaks.c', 'window')}",
                f"1 by MPI_File_open in leak_others {at('leaks.c', 'file')}"], f"{report.lines}")


@test
def each_process_adds_its_own_places(setup: Setup) -> None:
    report = report_of(setup, "default", "leaks", "apart")
    expect([line.split(", from")[0] for line in listed(report, "never freed")] ==
           [f"5 by MPI_Comm_split in leak_apart {at('leaks.c', 'second')}",
            f"1 by MPI_Comm_dup in leak_apart {at('leaks.c', 'first')}"], f"{report.lines}")


@test
def other_languages_get_their_own_names(setup: Setup) -> None:
    expect_leaks(report_of(setup, "default", "leaks-cpp"),
                 f"7 by MPI_Comm_split in ocean::Grid::Grid(int) {at('leaks.cpp', 'leak')}, "
                 f"from main {at('leaks.cpp', 'main')}")
    if not (setup.programs / "layer-leaks-fortran").exists():
        return
    report = report_of(setup, "default", "leaks-fortran")
    expect([line.split(", from")[0] for line in listed(report, "never freed")] ==
           [f"7 by MPI_Comm_dup in leak_new_style {at('leaks.F90', 'new')}",
            f"4 by MPI_Comm_split in leak_old_style {at('leaks.F90', 'old')}"], f"{report.lines}")


@test
def code_without_debug_information_gets_the_offset_that_addr2line_takes(setup: Setup) -> None:
    [line] = listed(report_of(setup, "default", "leaks-stripped", "solver", "5"), "never freed")
    match = re.match(r"5 by MPI_Comm_dup in leaky_solve \(liblayer-solver-stripped.so\+(\w+)\)",
                     line)
    expect(match, line)
    found = subprocess.check_output(["addr2line", "-se", setup.programs / "liblayer-solver.so",
                                     match[1] if match else ""], text=True)
    expect(f"({found.split()[0]})" == at("solver.c", "leak"), found)


def last_report(setup: Setup, *command: str) -> tuple[Result, str]:
    path = setup.directory / "report"
    path.write_text("never freed: an earlier job's\n")
    result = setup.job(setup.lwgrp_run, f"--report={path}", *command, may_fail=True)
    expect("earlier" not in path.read_text(), "the earlier report is still there")
    return result, path.read_text()


@test
def a_process_that_aborts_writes_its_report_first(setup: Setup) -> None:
    for option in ("--real=0", "--off"):
        result, text = last_report(setup, option, setup.program("leaks"), "abort", "9")
        expect(result.status != 0 and END not in result.out, f"the job went on: {result}")
        expect(text.startswith("report of process 1 alone: written in MPI_Abort\n"), text)
        expect_leaks(Report(text), f"9 {LEAK}")


@test
def so_does_one_for_which_mpi_has_no_more_communicators(setup: Setup) -> None:
    """Open MPI has enough of them, and then the job ends with the usual report."""
    for way in ("solver", "returns", "alone"):
        result, text = last_report(setup, "--off", setup.program("leaks"), way, "3000")
        expect((result.status == 0) == (END in result.out) == ("alone" not in text), f"{result}")
        counts = re.findall(rf"never freed: (\d+)\n  \1 {re.escape(LEAK)}\n(?! )", text)
        expect(counts and all(int(count) > 2000 for count in counts), f"{way} gave: {text}")


@test
def the_report_leaves_the_programs_handlers_as_they_were(setup: Setup) -> None:
    for option in ("--real=8", "--off"):
        out = setup.job(setup.lwgrp_run, "--report", option, setup.program("leaks"), "handlers").out
        expect(out.count("fatal") == 4, out)


@test
def two_jobs_can_name_different_files(setup: Setup) -> None:
    folder = setup.directory / "100%p"
    for job in ("41", "42"):
        setup.launcher.plain(2, ["env", f"SLURM_JOB_ID={job}", setup.lwgrp_run,
                                 "--report=r.%j.%p.%%.%x", setup.program("leaks"), "none"], folder)
    names = sorted(path.name for path in folder.glob("r.*"))
    expect(re.fullmatch(r"r\.41\.\d+\.%\.%x r\.42\.\d+\.%\.%x", " ".join(names)), f"{names}")
    expect_leaks(Report((folder / names[0]).read_text()))


if __name__ == "__main__":
    main()
