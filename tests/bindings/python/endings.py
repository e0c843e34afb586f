"""Programs for two ranks that end in different ways. test_endings.py starts them, by name."""
import contextlib
import sys
import threading
import time

import numpy as np
from mpi4py import MPI

import lwgrp

world = lwgrp.Comm(MPI.COMM_WORLD)
LONG = bytes(1 << 22)
held = []


def exception():
    """Rank 1 takes part in the last send only."""
    if world.rank == 1:
        print(len(world.recv(source=0, tag=2)), flush=True)
        return
    held.extend([world.Issend(b"x", 1), world.Ibarrier()])
    world.Isend(LONG, 1, 1)
    world.isend(LONG, 1, 2)
    raise KeyError("uncaught")


def exception_through_finally():
    try:
        exception()
    finally:
        MPI.Finalize()


def slow_receiver():
    """Without an exception, a send waits for longer than the second that it gets after one."""
    if world.rank == 0:
        held.append(world.isend(LONG, 1))
    else:
        time.sleep(1.3)
        print(len(world.recv(source=0)))


def start_python_operation():
    """Returns while the progress thread is inside the operation."""
    def add(left, right, datatype):
        entered.set()
        time.sleep(0.2)
        np.frombuffer(right)[:] += np.frombuffer(left)

    entered, total = threading.Event(), np.zeros(1)
    lwgrp.progress_thread(True)
    # Rank 1 starts late, or else rank 0 could run the operation inside this call.
    if world.rank == 1:
        MPI.COMM_WORLD.recv(source=0)
    held.append(world.Ireduce(np.ones(1), total, MPI.Op.Create(add, commute=True), root=0))
    if world.rank == 0:
        MPI.COMM_WORLD.send(None, 1)
        entered.wait()
    return total


def finalize_in_operation():
    total = start_python_operation()
    MPI.Finalize()
    if total[0]:
        print(total[0])


def exit_in_operation():
    start_python_operation()


def exit_with_unmatched_operation():
    lwgrp.progress_thread(True)
    if world.rank == 0:
        held.append(world.Iallreduce(np.ones(1), np.ones(1), MPI.Op.Create(lambda *_: None)))


def fatal_handler():
    """The exception would be caught, if the error did not stop the job."""
    group = world.Dup()
    group.Set_errhandler(MPI.ERRORS_ARE_FATAL)
    for each in world, group.Dup():
        with contextlib.suppress(lwgrp.Error):
            each.Bcast(bytearray(1), root=2)
        print("went on" if each is world else "went too far", flush=True)
        world.Barrier()


def abort():
    if world.rank == 0:
        world.Dup().Abort(errorcode=7)
    world.Dup().Barrier()


globals()[sys.argv[1]]()
