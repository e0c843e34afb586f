"""Leaves groups and a long send for MPI_Finalize. With LWGRP_CHECK=1, nothing may be reported."""
from mpi4py import MPI

import lwgrp

world = lwgrp.Comm(MPI.COMM_WORLD)
half = world.Split(world.rank % 2)
world.irecv(tag=1)
if world.rank == 0:
    world.isend(bytes(1 << 22), 1)
else:
    print(len(world.recv(source=0, tag=0)))
