"""Run real applications with and without the layer. The script `run` calls this."""
import argparse
import tempfile
from pathlib import Path

from jobs import Launcher

from . import coarrays, hpcc, lammps, nwchem, python, scalapack
from .application import Application, Job
from .checking import check
from .timing import measure


def packaged_for(mpi: str) -> list[Application]:
    listed = [application for module in (scalapack, nwchem, hpcc, lammps, python)
              for application in module.APPLICATIONS if mpi in application.mpis]
    return listed + coarrays.applications(mpi)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Launcher.add_arguments(parser)
    parser.add_argument("--mpi", required=True)
    parser.add_argument("--time", action="store_true")
    parser.add_argument("--beside", help="the absolute path of another lwgrp-run to time")
    parser.add_argument("names", nargs="*")
    args = parser.parse_args()

    offered = [each for each in packaged_for(args.mpi) if each.can_be_timed or not args.time]
    chosen = [] if args.names else offered
    for name in args.names:
        named = [each for each in offered if name in (each.name, each.name.split("-")[0])]
        if not named:
            parser.error(f"'{name}' is not one of those that can be "
                         f"{'timed' if args.time else 'run'} under {args.mpi}: "
                         + " ".join(each.name for each in offered))
        chosen += named

    launcher = Launcher(args.mpiexec, args.lwgrp_run)
    for application in chosen:
        for ranks in (2,) if args.time else application.ranks:
            print(f"{application.name:18} {args.mpi:8} {ranks} ranks: ", end="", flush=True)
            with tempfile.TemporaryDirectory() as directory:
                job = Job(args.mpi, ranks, Path(directory), args.time)
                print(measure(application, job, launcher, args.beside) if args.time
                      else check(application, job, launcher), flush=True)


main()
