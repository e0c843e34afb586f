"""What the driver needs to know about a real application."""
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIBRARIES = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"))
BOTH = ("mpich", "openmpi")  # Debian's


@dataclass(frozen=True)
class Job:
    mpi: str  # mpich, openmpi or mpich5
    ranks: int
    directory: Path
    timed: bool  # a timed job is larger, and lasts five or six seconds

    def write(self, name: str, *lines: object) -> None:
        """Write an input file. A list becomes one line of words."""
        (self.directory / name).write_text("".join(
            (" ".join(map(str, line)) if isinstance(line, list) else str(line)) + "\n"
            for line in lines))

    def read(self, name: str) -> str:
        return (self.directory / name).read_text()


@dataclass(frozen=True)
class Application:
    name: str
    mpis: tuple[str, ...]  # the MPI libraries that it is packaged for
    # Write the input files, and return the command.
    prepare: Callable[[Job], list[str]]
    # Fail unless the standard output shows a correct run. Return the numbers that must be the same
    # with and without the layer.
    judge: Callable[[Job, str], list[float]]
    # Whether the MPI library alone must run out of communicators.
    needs_layer: bool = False
    # The numbers of ranks on which it is checked.
    ranks: tuple[int, ...] = (2, 4)
    # Whether `prepare` can make a job that is long enough to time.
    can_be_timed: bool = True
    # A regular expression that finds the seconds of the main loop in the standard output.
    loop_seconds: str = ""
    # One that finds its leak in the report.
    leak: str = ""


def printed_results(_job: Job, out: str) -> list[float]:
    """Our own programs check themselves, and then print lines that begin with `result`."""
    return [float(word) for line in out.splitlines() if line.startswith("result ")
            for word in line.split()[1:]]
