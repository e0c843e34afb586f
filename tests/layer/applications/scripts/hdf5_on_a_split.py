"""Two halves of a job each write a parallel HDF5 file, and read it back: hdf5_on_a_split.py SETS"""
import sys

import h5py  # type: ignore[import]
import numpy
from mpi4py import MPI

WIDTH = 2000
world = MPI.COMM_WORLD
color = world.rank % 2 if world.size > 2 else 0
half = world.Split(color, -world.rank)
names = [f"set {number}" for number in range(int(sys.argv[1]))]
rows = numpy.arange(half.size * WIDTH).reshape(half.size, WIDTH) + color

with h5py.File(f"half-{color}.h5", "w", driver="mpio", comm=half) as file:
    for number, name in enumerate(names):
        data = file.create_dataset(name, rows.shape, rows.dtype, chunks=(half.size, WIDTH // 4))
        with data.collective:
            data[half.rank] = rows[half.rank] + number

total = 0
with h5py.File(f"half-{color}.h5", "r", driver="mpio", comm=half) as file:
    for number, name in enumerate(names):
        assert (file[name][:] == rows + number).all()
        total += int(file[name][half.rank].sum())

half.Free()
total = world.allreduce(total)
if world.rank == 0:
    print("result", total)
