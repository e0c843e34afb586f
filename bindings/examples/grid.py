"""Each rank holds one entry of a matrix with two columns. The rows and columns are groups.

    mpiexec -n 4 python3 -m mpi4py grid.py
"""
import numpy as np
from mpi4py import MPI

import lwgrp

world = lwgrp.Comm(MPI.COMM_WORLD)
rank = world.rank
with world.Split(rank // 2, rank) as row, world.Split(rank % 2, rank) as column:
    # The two sums are in flight at once: one of an array, and one of any object.
    column_sum = np.array([rank + 1])
    request = column.Iallreduce(MPI.IN_PLACE, column_sum, op=MPI.SUM)
    row_sum = row.allreduce(rank + 1)
    request.Wait()

lines = world.gather(f"rank {rank}: row {row_sum}, column {column_sum[0]}")
if lines:
    print(*lines, sep="\n")
