"""The tests of --check: the lines for a job that hangs, and for members that disagree."""
import re
import subprocess
import time
from collections.abc import Sequence

from jobs import SECONDS_TO_A_HANG, expect
from marks import at
from scenarios import END, Setup, main, test

OPTIONS = ("--real=8", "--real=0", "--off")


def command(setup: Setup, *words: str) -> list[str]:
    return ["env", "LWGRP_TUNE=stall=1", setup.lwgrp_run, "--check", *words]


def own_lines(text: str) -> list[str]:
    return [line for line in text.split("\n")[:-1] if line.startswith("lwgrp")]


def expect_stalls(setup: Setup, way: str, calls: Sequence[tuple[int, str]],
                  options: Sequence[str] = OPTIONS) -> None:
    """The job never ends, so it is stopped when it has written enough lines."""
    wanted = sorted(f"lwgrp: process {process} has waited 1 s in {call}" for process, call in calls)
    path = setup.directory / "stderr"
    for option in options:
        with path.open("w") as file:
            job = subprocess.Popen(["timeout", "-k", "5", str(SECONDS_TO_A_HANG),
                                    *setup.launcher.mpiexec, "3",
                                    *command(setup, option, setup.program("hangs"), way)],
                                   stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=file)
        while job.poll() is None and len(own_lines(path.read_text())) < len(wanted):
            time.sleep(0.05)
        lines = sorted(own_lines(path.read_text()))
        job.terminate()
        job.wait()
        expect(lines == wanted,
               "\n".join([f"{way} with {option} gave", *lines, "and not", *wanted]))


def place(function: str, mark: str) -> str:
    return f"in {function} {at('hangs.c', mark)}"


FINALIZE = f"MPI_Finalize, {place('main', 'finalize')}"


@test
def a_wrong_tag_shows_in_the_two_calls(setup: Setup) -> None:
    expect_stalls(setup, "tag", [
        (0, f'MPI_Ssend (dest 0, tag 76) on "ocean" (rank 2 of 3), {place("wrong_tag", "send")}'),
        (2, 'MPI_Recv (source 2, tag 77) on "ocean" (rank 0 of 3), '
         + place("wrong_tag", "receive")),
        (1, FINALIZE)])


@test
def a_cycle_of_receives_on_the_world_shows_each_source(setup: Setup) -> None:
    expect_stalls(setup, "cycle", [
        (rank, f'MPI_Recv (source {(rank + 1) % 3}, tag MPI_ANY_TAG) on "MPI_COMM_WORLD" '
         f'(rank {rank} of 3), {place("cycle", "cycle")}') for rank in range(3)], OPTIONS[:1])


@test
def a_communicator_without_a_name_is_named_by_its_place(setup: Setup) -> None:
    expect_stalls(setup, "skipped", [(1, FINALIZE)] + [
        (rank, f"MPI_Allreduce on the communicator made by MPI_Comm_dup {place('main', 'dup')} "
         f"(rank {rank} of 3), {place('skipped', 'allreduce')}") for rank in (0, 2)], OPTIONS[:2])


@test
def a_wait_names_the_requests_that_are_pending_and_a_name_is_text(setup: Setup) -> None:
    name = r'"\x1b[2J\"%s\x0a\xff' + '\N{LATIN SMALL LETTER E WITH ACUTE}"'
    pending = " and ".join(f'MPI_Irecv (source 1, tag {tag}) on "MPI_COMM_WORLD" (rank 0 of 3)'
                           for tag in (1, 3, 4))
    wait = place("requests", "wait")
    expect_stalls(setup, "requests", [
        (0, f"MPI_Waitall for {pending} and others, {place('requests', 'waitall')}"),
        (1, f"MPI_Wait for MPI_Ibcast (root 0) on {name} (rank 1 of 3), {wait}"),
        (2, f"MPI_Wait for MPI_Irecv (source MPI_ANY_SOURCE, tag 9) "
            f"on {name} (rank 0 of 3), {wait}")
    ], OPTIONS[:2])


@test
def windows_and_threads_are_watched_too(setup: Setup) -> None:
    fence = (f"MPI_Win_fence on the window made by MPI_Win_allocate {place('others', 'window')}, "
             + place("others", "fence"))
    expect_stalls(setup, "others", [
        (0, fence), (1, fence),
        (0, 'MPI_Probe (source 1, tag 4) on "MPI_COMM_WORLD" (rank 0 of 3), '
         + place("probe", "probe")),
        (2, 'MPI_Sendrecv (dest MPI_PROC_NULL, tag 1; source 1, tag 2) on "ocean" (rank 0 of 3), '
         + place("others", "both"))], OPTIONS[1:2])


@test
def short_waits_and_time_outside_mpi_are_no_stall(setup: Setup) -> None:
    result = setup.launcher.plain(3, command(setup, setup.program("hangs"), "patient"),
                                  setup.directory)
    expect(not result.err, result.err)


def disagreement(aspect: str, first: str, second: str, ranks: tuple[int, int] = (0, 2)) -> str:
    stories = (f"process {rank} (rank {rank}) calls {call}"
               for rank, call in zip(ranks, (first, second)))
    return f'lwgrp: the members of "ocean" disagree on the {aspect}: ' + ", but ".join(stories)


@test
def members_that_disagree_are_named_whoever_runs_the_collective(setup: Setup) -> None:
    barrier, dup, bcast = (f"in main {at('disagreements.c', mark)}"
                           for mark in ("barrier", "dup", "bcast"))
    wanted = [
        disagreement("call", f"MPI_Barrier, {barrier}", f"MPI_Comm_dup, {dup}"),
        disagreement("root", f"MPI_Bcast with root 0, {bcast}", f"MPI_Bcast with root 1, {bcast}"),
        disagreement("operation", "MPI_Scan with MPI_SUM", "MPI_Scan with MPI_MAX"),
        disagreement("size", "MPI_Gather with 4 bytes", "MPI_Gather with 8 bytes"),
        disagreement("counts", "MPI_Allgatherv with counts", "MPI_Allgatherv with counts"),
        disagreement("size", "MPI_Alltoallv and sends 8 bytes to rank 1",
                     "MPI_Alltoallv and expects 4 bytes from rank 2", (2, 1))]
    program = setup.program("disagreements")
    for option in (*OPTIONS, "--collectives=mpi"):
        result = setup.launcher.plain(3, [setup.lwgrp_run, "--check", option, program],
                                      setup.directory)
        lines = own_lines(result.err)
        lines[2:] = [re.sub(r", in main \S+\)| whose checksum is \d+", "", line)
                     for line in lines[2:]]
        expect(lines == wanted and END in result.out, "\n".join([option, *lines, "not", *wanted]))
    result = setup.launcher.plain(3, [setup.lwgrp_run, "--check", program, "fatal"],
                                  setup.directory, may_fail=True)
    expect(result.status != 0 and END not in result.out, f"the job went on: {result}")


if __name__ == "__main__":
    main()
