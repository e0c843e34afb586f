"""NWChem finds the energy of a water molecule. It keeps its arrays in many windows."""
import re

from jobs import expect

from .application import BOTH, Application, Job

# Water's Hartree-Fock energy, in hartrees, is above the limit for a complete basis, which is
# rounded down here. Each basis that we use gives less than -76.
HARTREE_FOCK_LIMIT = -76.07


def prepare(job: Job) -> list[str]:
    oxygen, hydrogen = ("aug-cc-pvtz", "cc-pvtz") if job.timed else ("cc-pvdz", "cc-pvdz")
    job.write("water.nw", "start water",
              "geometry units bohr", "O 0 0 0", "H 0 1.43 1.1", "H 0 -1.43 1.1", "end",
              "basis spherical", f"O library {oxygen}", f"H library {hydrogen}", "end",
              "scf", "thresh 1e-8", "end", "ccsd", "thresh 1e-7", "maxiter 50", "end",
              "task ccsd energy")
    # Debian's notes on the package say that it needs this to get right answers under MPICH.
    settings = ["ARMCI_USE_WIN_ALLOCATE=0"] if job.mpi == "mpich" else []
    return ["env", *settings, f"nwchem.{job.mpi}", "water.nw"]


def judge(_job: Job, out: str) -> list[float]:
    energies = {method: float(energy) for method, energy in
                re.findall(r"Total (SCF|MP2|CCSD) energy *[=:] *(\S+)", out)}
    expect(len(energies) == 3, f"NWChem did not give three energies:\n{out[-3000:]}")
    # The other two methods add the correlation of the electrons, which lowers the energy.
    expect(max(energies["MP2"], energies["CCSD"]) < HARTREE_FOCK_LIMIT < energies["SCF"] < -76,
           f"these are not the energies of water: {energies}")
    return list(energies.values())


APPLICATIONS = [Application("nwchem", BOTH, prepare, judge)]
