"""HPC Challenge, which checks each of its kernels."""
import re

from jobs import expect

from .application import Application, Job


def prepare(job: Job) -> list[str]:
    order, block = 2200 if job.timed else 200, 32
    # Each of HPL's six choices has a count of 1, and a value.
    one_choice_each = [1, 1, 1, 3, 1, 2, 1, 2, 1, 1, 1, 1]
    job.write("hpccinf.txt", "Input for the tests of the lwgrp layer", "-", "unused.out", 8,
              1, order, 1, block, 0, 1, job.ranks // 2, 2, 16.0, *one_choice_each,
              2, block, 0, 0, 1, 8, "No more sizes for PTRANS follow.", 0, 0, 0, 0)
    return ["hpcc"]


def judge(job: Job, _out: str) -> list[float]:
    text = job.read("hpccoutf.txt")
    # The program would add to this file in its next run.
    (job.directory / "hpccoutf.txt").unlink()
    summary = dict(re.findall(r"^(\w+)=(\S+)$", text, re.MULTILINE))
    expect(summary.get("Success") == "1" and "FAILED" not in text, f"hpcc said:\n{text[-3000:]}")
    expect(float(summary["MPIFFT_maxErr"]) < 1e-12, "the parallel FFT is wrong")
    return [float(summary[name]) for name in
            ("HPL_Anorm1", "HPL_Xnorm1", "PTRANS_residual", "MPIRandomAccess_Errors")]


APPLICATIONS = [Application("hpcc", ("openmpi",), prepare, judge)]
