"""The layer beside what it does not control: profilers, sanitizers, and processes without it."""
import subprocess
import time
from pathlib import Path

from jobs import SECONDS_TO_A_HANG, Variant, expect
from scenarios import END, LIGHT, Setup, expect_visit, main, test

SEEN = "saw 2 dups, 1 allgathers and 0 isends"


@test
def a_preloaded_profiler_sees_the_programs_calls_and_no_others(setup: Setup) -> None:
    settings = (setup.preload("liblayer-profiler.so"), "LWGRP_TUNE=shared=0")
    result, report = setup.visit(variant=Variant(settings, LIGHT.options))
    expect_visit(report, light=3)
    expect(result.out.count(SEEN) == 2, result.out)


@test
def a_linked_profiler_sees_the_programs_calls_and_no_others(setup: Setup) -> None:
    for variant, light in ((Variant(), 0), (LIGHT, 3)):
        result, report = setup.launcher.layered(2, [setup.program("visitor-profiled")],
                                                setup.directory, variant)
        expect_visit(report, light)
        expect(result.out.count(SEEN) == 2, result.out)


@test
def a_program_with_the_address_sanitizer_runs(setup: Setup) -> None:
    program = setup.program("visitor-sanitized")
    if not Path(program).exists():
        print("    skipped: the compiler has no such sanitizer")
        return
    # The tests' own settings would hide the fault. The leaks are those of the MPI library.
    settings = ("-u", "ASAN_OPTIONS", "LD_PRELOAD=", "LSAN_OPTIONS=detect_leaks=0")
    if setup.job("env", *settings, program, may_fail=True).status != 0:
        print("    skipped: the sanitizer finds a fault in the MPI library itself")
        return
    for options, light in (((), 0), (LIGHT.options, 3)):
        result, report = setup.launcher.layered(2, [program], setup.directory,
                                                Variant(settings, options))
        expect(END in result.out, f"the job gave {result}")
        expect_visit(report, light)


def watch_a_job_that_waits(command: list[str], directory: Path) -> str:
    """End the job a little after the layer has named lwgrp-run. Returns all that it wrote."""
    log = directory / "log"
    with log.open("w") as file, subprocess.Popen(
            ["timeout", "-k", "5", str(SECONDS_TO_A_HANG), *command], cwd=directory,
            stdin=subprocess.DEVNULL, stdout=file, stderr=file) as job:
        while job.poll() is None and "lwgrp-run" not in log.read_text():
            time.sleep(0.05)
        time.sleep(0.2)
        text, waiting = log.read_text(), job.poll() is None
        job.terminate()
    expect(waiting, f"the job ended:\n{text}")
    return text


@test
def a_process_without_the_layer_never_meets_its_traffic(setup: Setup) -> None:
    layered = ["env", "LWGRP_TUNE=stall=1", setup.lwgrp_run, setup.visitor]
    for call, first in (("allreduce", True), ("bcast", True), ("receive", True),
                        ("receive", False), ("dup", False)):
        programs = [layered, [setup.program("stranger"), call]]
        text = watch_a_job_that_waits(
            setup.launcher.command(programs if first else programs[::-1]), setup.directory)
        expect("completed" not in text, f"{call} met the layer's traffic:\n{text}")
        expect(any("MPI_Init" in line and "lwgrp-run" in line for line in text.splitlines()), text)


if __name__ == "__main__":
    main()
