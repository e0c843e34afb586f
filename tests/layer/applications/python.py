"""PETSc, HDF5 and mpi4py, through the programs in scripts/."""
import glob
import os
from collections.abc import Callable
from functools import partial

from .application import HERE, Application, Job, printed_results

DIRECT = "-ksp_type preonly -pc_type lu -pc_factor_mat_solver_type"
SOLVERS = {
    "gamg": "-ksp_type cg -pc_type gamg",
    "hypre": "-ksp_type cg -pc_type hypre",
    "telescope": "-ksp_type cg -pc_type telescope -pc_telescope_reduction_factor 2 "
                 "-telescope_pc_type gamg",
    "mumps": f"{DIRECT} mumps",
    "superlu_dist": f"{DIRECT} superlu_dist",
}
# The side of the mesh and the number of solvers.
TIMED_SIZES = {"gamg": (320, 15), "hypre": (470, 15), "telescope": (290, 15), "mumps": (100, 54),
               "superlu_dist": (230, 1)}


def script(job: Job, name: str, *arguments: object) -> list[str]:
    """With `-m mpi4py`, an exception on one rank ends the job."""
    if job.mpi == "mpich5":
        python = [f"{os.environ['MPICH5_PREFIX']}/bin/python"]
    else:
        homes = glob.glob("/usr/lib/petscdir/*/*-real")
        python = ["env", *(f"PETSC_DIR={home}" for home in homes), "/usr/bin/python3"]
    return [*python, "-m", "mpi4py", str(HERE / "scripts" / name), *map(str, arguments)]


def prepare_solver(name: str, job: Job) -> list[str]:
    side, solvers = TIMED_SIZES[name] if job.timed else (30, 2)
    # With two such solvers, Debian's PETSc 3.18 corrupts its heap even without the layer.
    if name == "superlu_dist":
        side, solvers = 5 * side // 2, 1
    return script(job, "poisson.py", side, solvers, *SOLVERS[name].split())


def prepare_many_solvers(job: Job) -> list[str]:
    return script(job, "poisson.py", 4, 5000, *SOLVERS["mumps"].split())


def prepare_leaked_solvers(job: Job) -> list[str]:
    return script(job, "poisson.py", 4, 500, *SOLVERS["mumps"].split(), "-leak")


def prepare_hdf5(job: Job) -> list[str]:
    return script(job, "hdf5_on_a_split.py", 5000 if job.timed else 5)


def prepare_leak(job: Job) -> list[str]:
    return script(job, "leaked_splits.py")


def beyond_mpi(name: str, mpi: str, prepare: Callable[[Job], list[str]]) -> Application:
    """A program that fails without the layer has no time to compare with."""
    return Application(name, (mpi,), prepare, printed_results, needs_layer=True, ranks=(2,),
                       can_be_timed=False)


APPLICATIONS = [
    *(Application(f"petsc-{name}", ("openmpi",), partial(prepare_solver, name), printed_results)
      for name in SOLVERS),
    Application("hdf5", ("openmpi",), prepare_hdf5, printed_results),
    Application("leaked-solvers", ("openmpi",), prepare_leaked_solvers, printed_results, ranks=(2,),
                can_be_timed=False,
                leak=r"never freed: \d+\n(  500 by .*\n)*  500 by \w+ in \w+ \(libdmumps"),
    beyond_mpi("leaked-splits", "openmpi", prepare_leak),
    beyond_mpi("5000-solvers", "mpich5", prepare_many_solvers),
]
