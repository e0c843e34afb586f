"""Time an application without the layer, with it, and perhaps with another build of it."""
import re
import time
from statistics import median

from jobs import Launcher, Variant, expect

from .application import Application, Job
from .checking import expect_close, expect_real_first, kinds, numbers_of

TURNS = 3
LEAST_SECONDS = 5  # in a shorter job, the start of MPI and the noise weigh too much
PLAIN = "without the layer"


def loop_seconds(application: Application, out: str) -> float:
    found = re.findall(application.loop_seconds, out)
    expect(found, f"{application.name} did not give the time of its loop:\n{out[-2000:]}")
    return float(found[0])


def ratios(times: dict[str, list[float]]) -> str:
    plain = median(times[PLAIN])
    return ", ".join(f"{median(seconds):.2f} s {way}"
                     + ("" if way == PLAIN else f" ({median(seconds) / plain:.3f})")
                     for way, seconds in times.items())


def measure(application: Application, job: Job, launcher: Launcher, beside: str | None) -> str:
    """A job's time includes its start."""
    command = application.prepare(job)
    ways = {PLAIN: command, "with it": [launcher.lwgrp_run, *command],
            **{f"with {option}": [launcher.lwgrp_run, option, *command]
               for option in ("--report", "--check")}}
    if beside:
        ways["with the other"] = [beside, *command]

    # The run with a report comes first, so that no timed run has to fetch the program from disk.
    result, report = launcher.layered(job.ranks, command, job.directory, Variant())
    numbers_of(application, job, result)
    expect_real_first(report)

    jobs: dict[str, list[float]] = {way: [] for way in ways}
    loops: dict[str, list[float]] = {way: [] for way in ways}
    for _ in range(TURNS):
        numbers = {}
        for way, program in ways.items():
            start = time.perf_counter()
            result = launcher.plain(job.ranks, program, job.directory)
            jobs[way].append(time.perf_counter() - start)
            numbers[way] = numbers_of(application, job, result)
            if way != PLAIN:
                expect_close(numbers[way], numbers[PLAIN], way)
            if application.loop_seconds:
                loops[way].append(loop_seconds(application, result.out))

    lines = [f"{ratios(jobs)}; {kinds(report)}"]
    if application.loop_seconds:
        lines.append(f"its loop alone: {ratios(loops)}")
    if min(jobs[PLAIN]) < LEAST_SECONDS:
        lines.append(f"A run {PLAIN} took only {min(jobs[PLAIN]):.2f} s. For a reliable ratio, "
                     f"enlarge the input until it takes {LEAST_SECONDS} s.")
    return "\n    ".join(lines)
