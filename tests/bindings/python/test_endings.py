"""How a job ends. Each test starts a job of its own, so they run only when pytest has one rank."""
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mpi4py import MPI
from ranks import P

pytestmark = pytest.mark.skipif(P > 1, reason="these tests start jobs of their own")

# The program in endings.py, the job's exit status, and what it prints.
ENDINGS = {
    "exception": (1, "4194304"),
    "exception_through_finally": (1, "4194304"),
    "slow_receiver": (0, "4194304"),
    "finalize_in_operation": (0, "2.0"),
    "exit_in_operation": (0, ""),
    "exit_with_unmatched_operation": (0, ""),
    "fatal_handler": (MPI.ERR_ROOT, "went on"),
    "abort": (7, ""),
}


def launcher():
    """The mpiexec of mpi4py's MPI, best the one beside Python. Debian adds the MPI's name."""
    suffix = MPI.get_vendor()[0].lower().replace(" ", "")
    beside = Path(sys.executable).with_name("mpiexec")
    found = shutil.which(f"{beside}.{suffix}") or shutil.which(beside)
    return found or shutil.which(f"mpiexec.{suffix}") or "mpiexec"


def run_job(name):
    # A launcher refuses to start inside another's job, which it knows by these variables.
    environment = {key: value for key, value in os.environ.items()
                   if not key.startswith(("OMPI_", "PMI", "PRTE_", "ORTE_", "HYDRA_", "HYDI_"))}
    environment.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
                       OMPI_MCA_rmaps_base_oversubscribe="1", OMPI_MCA_mpi_yield_when_idle="1",
                       OMPI_MCA_hwloc_base_binding_policy="none",
                       PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe", MPIEXEC_TIMEOUT="40")
    program = Path(__file__).with_name("endings.py")
    return subprocess.run([launcher(), "-n", "2", sys.executable, program, name], env=environment,
                          stdin=subprocess.DEVNULL, capture_output=True, text=True)


@pytest.fixture(scope="module")
def jobs():
    """The jobs mostly sleep, so several run at once."""
    with ThreadPoolExecutor(4) as pool:
        yield {name: pool.submit(run_job, name) for name in ENDINGS}


@pytest.mark.parametrize("name", ENDINGS)
def test_a_job_ends(jobs, name):
    job, (status, printed) = jobs[name].result(), ENDINGS[name]
    assert job.returncode == status, job.stderr
    assert printed in job.stdout
    assert ("KeyError: 'uncaught'" in job.stderr) == (status == 1), job.stderr
    assert status or not job.stderr
