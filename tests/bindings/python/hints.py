"""For mypy only. Under --strict, an "ignore" that hides no error is itself an error."""
from mpi4py import MPI

import lwgrp


def right(world: lwgrp.Comm) -> list[str]:
    made, request = world.Isplit(0, key=1)
    request.wait()
    lwgrp.Request.Waitall([request, MPI.REQUEST_NULL], (MPI.Status(), MPI.Status()))
    if message := world.Improbe(tag=1):
        message.Irecv(bytearray(1)).Free()
    lwgrp.Request.Startall([world.Send_init(bytes(1), 0)])
    if made == MPI.COMM_NULL:
        world.Split_type(MPI.COMM_TYPE_SHARED).Clone().Abort(1)
    with made.Range(0, 1) as pair:
        return pair.allgather("text")


def wrong(world: lwgrp.Comm) -> None:
    world.Split("red")  # type: ignore[arg-type]
    world.Allreduce(MPI.IN_PLACE)  # type: ignore[call-arg]
    world.improbe().recv()  # type: ignore[union-attr]
    world.Ibarrier().Pready(0)  # type: ignore[attr-defined]
    world.allgather(1)[0].upper()  # type: ignore[attr-defined]
