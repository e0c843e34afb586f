"""The formulas that the tests share."""
from contextlib import contextmanager

import pytest
from mpi4py import MPI

ME, P = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size
LEFT, RIGHT = (ME - 1) % P, (ME + 1) % P
RANKS = list(range(P))


def triangle(n):
    return n * (n + 1) // 2


# Rank r's block is r + 1 copies of r.
STAIRS = [r for r in RANKS for _ in range(r + 1)]
COUNTS = [r + 1 for r in RANKS]
DISPLS = [triangle(r) for r in RANKS]


@contextmanager
def mpi_error(error_class, text):
    with pytest.raises(MPI.Exception, match=text) as caught:
        yield caught
    assert caught.value.Get_error_class() == error_class
