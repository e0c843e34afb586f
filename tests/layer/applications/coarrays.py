"""OpenCoarrays' own tests, which Debian installs. Each coarray is a window on one communicator."""
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from jobs import expect

from .application import BOTH, LIBRARIES, Application, Job

LEFT_OUT = (
    # These kill a rank, and need an MPI that survives that.
    "image_fail_*",
    # This one stops at an error in its own Fortran input.
    "issue-488-multi-dim-cobounds",
    # These take seconds, and repeat what shorter ones do.
    "alloc_comp_multidim_shape", "get_array", "send_array",
)
# Under Debian's MPICH 4.0, these get wrong data even without the layer.
LEFT_OUT_UNDER_MPICH = (
    "coarray_distributed_transpose", "convert-before-put", "get_convert_*", "hello_multiverse",
    "issue-422-send-get", "register", "send_convert_*", "sendget_convert_*", "strided_sendget",
    "whole_get_array",
)
# Each test runs on 2 ranks, unless it refuses so few.
MORE_RANKS = {
    "allocatable_p2p_event_post": 4,
    "issue-422-send-get": 3,
    "issue-493-coindex-slice": 8,
    "sendget_convert_char_array": 3,
    "sendget_convert_nums": 3,
    "static_event_post_issue_293": 3,
    "strided_sendget": 3,
    "sync_image_ring_abort_on_stopped_image": 3,
    "sync_team": 8,
    "team_number": 8,
}


def prepare(program: Path, _job: Job) -> list[str]:
    return [str(program)]


def judge(_job: Job, out: str) -> list[float]:
    """Some tests end with status 0 when they fail. Some give their verdict on every rank."""
    passes = out.lower().count("test passed")
    expect(passes and "test failed" not in out.lower(), f"the test said:\n{out[-2000:]}")
    return [passes]


def applications(mpi: str) -> list[Application]:
    if mpi not in BOTH:
        return []
    folder = LIBRARIES / "open-coarrays" / mpi / "bin"
    programs = sorted(folder.glob("OpenCoarrays-*-tests/*"))
    expect(programs, f"OpenCoarrays' tests are not in {folder}")
    left_out = LEFT_OUT + (LEFT_OUT_UNDER_MPICH if mpi == "mpich" else ())
    return [Application(f"coarrays-{program.name}", (mpi,), partial(prepare, program), judge,
                        ranks=(MORE_RANKS.get(program.name, 2),), can_be_timed=False)
            for program in programs
            if not any(fnmatch(program.name, pattern) for pattern in left_out)]
