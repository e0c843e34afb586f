"""ScaLAPACK's own testers, and a loop of small eigenproblems. The inputs have fixed line orders."""
import re
import subprocess

from jobs import expect

from .application import BOTH, HERE, LIBRARIES, Application, Job, printed_results

HEADER = ("'Input for the tests of the lwgrp layer'", "'any machine'", "'unused.out'", 6)


def tester(job: Job, name: str) -> list[str]:
    return [f"{LIBRARIES}/scalapack/{job.mpi}-tests/{name}"]


def counted(*rows: list[object]) -> list[object]:
    """The testers read the length of a list, and then one or more lists of that length."""
    return [len(rows[0]), *rows]


def grids(job: Job, timed_repeats: int = 1) -> list[list[object]]:
    """The rows and the columns of each grid of processes.

    The testers have little memory and take lists of at most 20, so a long job repeats its grids.
    """
    sides: list[list[object]] = [[1, 2], [2, 1]] if job.ranks == 2 else [[2, 1, 4], [2, 3, 1]]
    return [side * (timed_repeats if job.timed else 1) for side in sides]


def blocks(job: Job) -> list[object]:
    return [2, 3, 4, 6, 8, 12, 16, 24] if job.timed else [3, 16]


def prepare_lu(job: Job) -> list[str]:
    orders: list[object] = [60, 150, 280] * 6 if job.timed else [9, 40]
    # In ScaLAPACK 2.2.1's iterative refinement, PDLACON branches on a variable that PDGERFS has not
    # set. Valgrind shows that without the layer too. The ranks may then take different paths.
    refine = "F"
    job.write("LU.dat", *HEADER, *counted(orders, orders), *counted(blocks(job)), *counted([1, 6]),
              *counted([2, 4]), *counted(*grids(job, 4)), 2.0, refine)
    return tester(job, "xdlu")


def prepare_qr(job: Job) -> list[str]:
    rows: list[object] = [70, 150, 240] * 6 if job.timed else [11, 36]
    # This tester takes twice as long under MPICH.
    repeats = 2 if job.mpi == "mpich" else 4
    job.write("QR.dat", *HEADER, *counted(["'QR'", "'LQ'", "'QP'"]), *counted(rows, rows[::-1]),
              *counted(blocks(job), blocks(job)), *counted(*grids(job, repeats)), 8.0)
    return tester(job, "xdqr")


def prepare_eigenproblems(job: Job) -> list[str]:
    orders: list[object] = [3, 6, 10, 16] if job.timed else [4, 14]
    shapes = grids(job, 3)
    job.write("SEP.dat", "", "", HEADER[0], "' '", *HEADER[2:], job.ranks, "'N'", "' '",
              "'Small matrices of several kinds'", *counted(orders), *counted(["'L'", "'U'"]),
              *counted(*shapes, [2] * len(shapes[0])),
              *counted([*range(1, 23)] if job.timed else [3, 8, 10]), "'Y'", 300.0, -1,
              "' '", "'The end'", -1)
    return tester(job, "xdsep")


def judge_tester(_job: Job, out: str) -> list[float]:
    counts = {verdict: int(count) for count, verdict in
              re.findall(r"(\d+) tests completed and (passed|failed)", out)}
    expect(counts.get("passed") and counts.get("failed") == 0, f"the tester said:\n{out[-2000:]}")
    return [counts["passed"]]


def prepare_blacs(job: Job) -> list[str]:
    # The auxiliary tests are left out, since they end by aborting the job.
    job.write("bt.dat", HEADER[0], 6, HEADER[2], "'T'", "'T'", "'T'", "'F'",
              *counted(["'I'", "'D'", "'Z'"]), 0)
    rows: list[object] = [1, 6, 40, 0]
    leading: list[object] = [44] * len(rows)
    matrices = counted(rows, rows[::-1], leading, leading)
    shapes = counted(["'G'", "'U'", "'L'"], ["'N'", "'U'", "'N'"])
    scopes, topologies = counted(["'R'", "'C'", "'A'"]), counted(["' '", "'T'", "'H'"])
    job.write("sdrv.dat", *shapes, *matrices, *counted([0, 0], [0, 0], [0, 1], [1, 0]),
              *counted(*grids(job)))
    job.write("bsbr.dat", *scopes, *topologies, *shapes, *matrices, *counted([0, 0, 1], [0, 1, 0]),
              *counted(*grids(job)))
    job.write("comb.dat", *counted(["'+'", "'>'", "'<'"]), *scopes, 2, 2, *topologies, *matrices,
              leading, *counted([0, -1], [0, -1]), *counted(*grids(job)))
    return tester(job, "xFbtest")


def judge_blacs(_job: Job, out: str) -> list[float]:
    totals = re.findall(r"(\d+) PASSED,\s+\d+ SKIPPED,\s+(\d+) FAILED|PASSED ALL\s+(\d+)", out)
    passed = [float(some or every) for some, _, every in totals]
    expect("THERE WERE NO FAILURES" in out and len(passed) >= 12 and all(passed),
           f"the tester said:\n{out[-2000:]}")
    return passed


def prepare_pdsyev(job: Job) -> list[str]:
    subprocess.run([f"mpicc.{job.mpi}", "-O2", str(HERE / "pdsyev.c"), f"-lscalapack-{job.mpi}",
                    "-o", str(job.directory / "pdsyev")], check=True)
    # A round makes eight communicators, so even the short job goes on from real to light ones.
    return ["./pdsyev", "28000" if job.timed else "300"]


APPLICATIONS = [
    Application("xdlu", BOTH, prepare_lu, judge_tester),
    Application("xdqr", BOTH, prepare_qr, judge_tester),
    Application("xdsep", BOTH, prepare_eigenproblems, judge_tester),
    # With a long list of cases, this tester may abort even without the layer.
    Application("blacs", BOTH, prepare_blacs, judge_blacs, can_be_timed=False),
    Application("pdsyev", BOTH, prepare_pdsyev, printed_results, loop_seconds=r"loop (\S+) s"),
]
