"""A loop of splits that mpi4py never frees."""
from mpi4py import MPI

world = MPI.COMM_WORLD
for _ in range(100_000):
    last = world.Split(0, world.rank)
assert last.allreduce(1) == world.size
if world.rank == 0:
    print("result", last.size)
