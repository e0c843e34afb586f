"""Check that an application gives the same numbers under the layer, on the right communicators."""
import math
import re

from jobs import Launcher, Report, Result, Variant, expect

from .application import Application, Job

CREDIT = 1024  # the manual's default for --real


def numbers_of(application: Application, job: Job, result: Result) -> list[float]:
    numbers = application.judge(job, result.out)
    expect(numbers, f"{application.name} gave no numbers:\n{result.out}{result.err}")
    return numbers


def expect_close(got: list[float], want: list[float], way: str) -> None:
    """The layer may add floating-point numbers in another order."""
    expect(len(got) == len(want) and
           all(math.isclose(a, b, rel_tol=1e-8, abs_tol=1e-10) for a, b in zip(got, want)),
           f"{way}: {got}\nwithout the layer: {want}")


def kinds(report: Report) -> str:
    return f"{report.number('real'):.0f} real, {report.number('light'):.0f} light"


def expect_real_first(report: Report) -> None:
    """The programs that exceed the credit do so by far, and send too little to earn it back."""
    made = report.number("communicators made")
    expect(report.number("real") > 0 and (report.number("light") > 0) == (made > CREDIT),
           f"{kinds(report)}, of {made:.0f} made with a credit of {CREDIT}")


def expect_only_light(report: Report) -> None:
    made = report.number("communicators made")
    expect(report.number("light") == made > 0,
           f"{report.number('light'):.0f} light, of {made:.0f} made with no credit")


# Between nodes, the layer leaves real communicators to MPI, so light ones are run there too.
WAYS = {
    "with default settings": (Variant(), expect_real_first),
    "on two nodes": (Variant(nodes="ab"), expect_real_first),
    "with no credit": (Variant(settings=("LWGRP_REAL=0",)), expect_only_light),
    "with no credit, on two nodes": (Variant(settings=("LWGRP_REAL=0",), nodes="ab"),
                                     expect_only_light),
    "with --check": (Variant(options=("--check",)), expect_real_first),
}


def check(application: Application, job: Job, launcher: Launcher) -> str:
    command = application.prepare(job)
    plain = launcher.plain(job.ranks, command, job.directory, may_fail=application.needs_layer)
    want = numbers_of(application, job, plain) if plain.status == 0 else None
    reports = []
    for way, (variant, expect_kinds) in WAYS.items():
        result, report = launcher.layered(job.ranks, command, job.directory, variant)
        got = numbers_of(application, job, result)
        if want:
            expect_close(got, want, way)
        expect_kinds(report)
        expect("lwgrp:" not in result.err, f"the layer complained {way}:\n{result.err}")
        reports.append(report)
    expect(re.search(application.leak, "\n".join(reports[0].lines)), f"{reports[0].lines}")
    return (f"{kinds(reports[0])}, {reports[0].number('most alive at once'):.0f} at once"
            + ("" if want else "; it fails without the layer"))
