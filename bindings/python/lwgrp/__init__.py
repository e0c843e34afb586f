"""Lightweight process groups for programs that use mpi4py.

    world = lwgrp.Comm(MPI.COMM_WORLD)
    with world.Split(world.rank % 2, world.rank) as half:
        half.Allreduce(MPI.IN_PLACE, array, op=MPI.SUM)
        names = half.allgather({"rank": world.rank})
"""
from . import run as _run  # noqa: F401 (under `python -m lwgrp.run`, this does not return)

# mpi4py comes first, so that the MPI library that it loads is the one that _core finds.
from ._error import Error
from ._comm import Comm
from ._core import MAX_ID, counter, progress, progress_thread, tune, version
from ._message import Message
from ._request import Request, wait_mpi

__all__ = ["Comm", "Error", "MAX_ID", "Message", "Request", "counter", "progress",
           "progress_thread", "tune", "wait_mpi"]
__version__ = version
