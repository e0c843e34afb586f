"""The upper-case collectives, and mpi4py's ways to describe a buffer."""
import array
import ctypes

import numpy as np
import pytest
from mpi4py import MPI
from ranks import COUNTS, DISPLS, ME, P, RANKS, STAIRS, mpi_error, triangle


def ints(values):
    return np.array(values, dtype="i")


ONE, OWN, ROW = ints([ME + 1]), ints([ME] * (ME + 1)), ints([100 * ME + r for r in RANKS])
COLUMN = [100 * r + ME for r in RANKS]
BYTES = [4 * r for r in RANKS]

# The name, the arguments for a result that starts as -1s, and the result.
COLLECTIVES = [
    ("Barrier", lambda got: (), []),
    ("Bcast", lambda got: (ONE if ME == P - 1 else got, P - 1), [-1 if ME == P - 1 else P]),
    ("Reduce", lambda got: (ONE, got if ME == 0 else None), [-1 if ME else triangle(P)]),
    ("Reduce", lambda got: (got, None) if ME else (MPI.IN_PLACE, got), [-1 if ME else -P]),
    ("Allreduce", lambda got: (ONE, got, MPI.MAX), [P]),
    ("Allreduce", lambda got: (MPI.IN_PLACE, got), [-P, -P]),
    ("Scan", lambda got: (ONE, got), [triangle(ME + 1)]),
    ("Exscan", lambda got: (ONE, got), [triangle(ME) if ME else -1]),
    ("Double_exscan", lambda got: (ONE, got[:1], ONE, got[1:], MPI.MAX),
     [P if ME < P - 1 else -1, ME or -1]),
    ("Reduce_scatter_block", lambda got: (ROW, got), [100 * triangle(P - 1) + P * ME]),
    ("Reduce_scatter", lambda got: (ints(STAIRS), got, COUNTS), [P * ME] * (ME + 1)),
    ("Gather", lambda got: (ONE, got), [-1] * P if ME else COUNTS),
    ("Scatter", lambda got: (None if ME else ROW, got), [ME]),
    ("Scatter", lambda got: (ROW, got if ME else MPI.IN_PLACE), [ME or -1]),
    ("Allgather", lambda got: (ONE, got), COUNTS),
    ("Alltoall", lambda got: (ROW, got), COLUMN),
    ("Gatherv", lambda got: (OWN, [got, COUNTS] if ME == 0 else None), [] if ME else STAIRS),
    ("Scatterv", lambda got: ([ints(STAIRS), COUNTS, DISPLS, MPI.INT], got), [ME] * (ME + 1)),
    ("Allgatherv", lambda got: (OWN, [got, (np.array(COUNTS), DISPLS)]), STAIRS),
    ("Alltoallv", lambda got: (ROW, [got, 1, RANKS[::-1], "i"]), COLUMN[::-1]),
    ("Alltoallw", lambda got: ([ROW, (1, BYTES), [MPI.INT] * P],
                               [got, [1] * P, BYTES[::-1], [MPI.INT] * P]), COLUMN[::-1]),
]


@pytest.mark.parametrize("blocking", [True, False])
@pytest.mark.parametrize("name, arguments, expected", COLLECTIVES)
def test_a_collective_gives_its_result(world, blocking, name, arguments, expected):
    got = ints([-1] * len(expected))
    if blocking:
        assert getattr(world, name)(*arguments(got)) is None
    else:
        assert getattr(world, "I" + name.lower())(*arguments(got)).Wait()
    assert got.tolist() == expected


def test_reduce_scatter_works_in_place_and_without_counts(world):
    values, got = ints(STAIRS), np.zeros_like(OWN)
    world.Reduce_scatter(values, got)
    world.Reduce_scatter(MPI.IN_PLACE, values, COUNTS)
    assert got.tolist() == values[:ME + 1].tolist() == [P * ME] * (ME + 1)
    values = ROW.copy()
    world.Reduce_scatter_block(MPI.IN_PLACE, values, op=MPI.MIN)
    assert values[0] == ME


@pytest.mark.parametrize("dtype", "bhilqBHILQfdgFDG")
def test_the_datatype_follows_the_array(world, dtype):
    values = np.full((2, 3), ME + 1, dtype, order="F")
    world.Allreduce(MPI.IN_PLACE, values)
    assert (values == triangle(P)).all()


def test_other_kinds_of_memory_are_buffers(world):
    flags, total = np.array([True, ME > 0]), array.array("d", [0])
    world.Allreduce(MPI.IN_PLACE, flags, MPI.LAND)
    world.Allreduce((ctypes.c_double * 1)(1), total)
    text = b"hello" if ME == 0 else bytearray(5)
    world.Bcast(text)
    wide = np.zeros(P, "l")
    world.Allgather(np.array(ME, "q"), wide)
    assert (flags.tolist(), total[0], text, wide.tolist()) == ([True, False], P, b"hello", RANKS)


@pytest.mark.parametrize("describe, sent", [
    (lambda a: [a, MPI.INT], [0, 1, 2, 3]),
    (lambda a: (a, "i4"), [0, 1, 2, 3]),
    (lambda a: [a, 2], [0, 1]),
    (lambda a: [a, 4, MPI.BYTE], [0]),
    (lambda a: [a, (2, 1)], [1, 2]),
    (lambda a: [a, (None, 3), MPI.INT], [3]),
    (lambda a: [a, 1, 2, None], [2]),
    (lambda a: [a, 0], []),
    (lambda a: None, []),
])
def test_a_description_selects_its_elements(world, describe, sent):
    values = ints([ME] * 4)
    world.Bcast(describe(values))
    assert values.tolist() == [0 if i in sent else ME for i in range(4)]


def test_a_vector_without_counts_is_shared_out_evenly(world):
    got = ints([-1] * (2 if ME == 0 else 1))
    world.Scatterv(np.arange(P + 1, dtype="i"), got)
    assert got.tolist() == ([ME + 1] if ME else [0, 1])
    spaced = ints([-1] * 2 * P)
    world.Allgatherv(ONE, [spaced, (1, 2)])
    assert spaced.tolist() == [value for r in RANKS for value in (r + 1, -1)]


def test_derived_datatypes_and_bottom_work(world):
    grid = np.full((3, 2), ME, "i")
    column = MPI.INT.Create_vector(3, 1, 2).Commit()
    request = world.Ibcast([grid, 1, column])
    with pytest.raises(ValueError, match="has 24 bytes, but the call would use those .* to 40"):
        world.Bcast([grid, 2, column])
    column.Free()
    request.Wait()
    assert grid.tolist() == [[0, ME]] * 3
    absolute = MPI.INT.Create_hindexed([2], [MPI.Get_address(grid)]).Commit()
    world.Bcast([MPI.BOTTOM, 1, absolute])
    absolute.Free()
    assert grid.tolist() == [[0, 0], [0, ME], [0, ME]]


def test_a_user_operation_folds_in_rank_order(world):
    def append_digits(left, right, datatype):
        left, right = np.frombuffer(left, "i"), np.frombuffer(right, "i")
        right[:] = left[0] * right[1] + right[0], left[1] * right[1]

    op, got = MPI.Op.Create(append_digits, commute=False), ints([0, 0])
    world.Iallreduce([ints([ME + 1, 10]), MPI.TWOINT], [got, MPI.TWOINT], op).Wait()
    op.Free()
    assert got[0] == int("123456789"[:P])


def vector(counts, displs=None):
    return lambda g: g.Allgatherv(ONE, [ints([0] * P), counts, displs, MPI.INT])


@pytest.mark.parametrize("exception, text, call", [
    (TypeError, "Bcast: buf must be a buffer, such as an array, but it is int",
     lambda g: g.Bcast(5)),
    (ValueError, "list of 5 items", lambda g: g.Bcast([1, 2, 3, 4, 5])),
    (ValueError, "contiguous", lambda g: g.Bcast(np.zeros(4)[::2])),
    (BufferError, "writable", lambda g: g.Allreduce(b"a", b"b")),
    (ValueError, "has no MPI datatype", lambda g: g.Bcast(np.array([None]))),
    (ValueError, "has no MPI datatype",
     lambda g: g.Bcast(np.zeros(1, np.dtype("d").newbyteorder()))),
    (ValueError, "has no MPI datatype", lambda g: g.Bcast([ONE, "what"])),
    (ValueError, "not a multiple of its datatype's extent", lambda g: g.Bcast([ONE, MPI.DOUBLE])),
    (ValueError, "has 4 bytes, but", lambda g: g.Bcast([ONE, 2])),
    (ValueError, "has 4 bytes, but", lambda g: g.Bcast([ONE, 2**63 - 1])),
    (ValueError, "has 0 bytes, but", lambda g: g.Bcast([None, 1, MPI.INT])),
    (OverflowError, "too (big|large)", lambda g: g.Bcast([ONE, 2**64])),
    (ValueError, "displacement -1 lies outside", lambda g: g.Bcast([ONE, (1, -1)])),
    (ValueError, "different datatypes", lambda g: g.Allreduce(np.ones(1), np.ones(1, "l"))),
    (ValueError, "sendbuf has 2 elements for a member, but recvbuf has 1",
     lambda g: g.Allreduce(np.ones(2), np.ones(1))),
    (ValueError, "but recvbuf has 0", lambda g: g.Allreduce(ONE, None)),
    (ValueError, "multiple of the group's size|recvbuf has 2",
     lambda g: g.Allgather(ONE, ints([0] * (P + 1)))),
    (ValueError, "recvbuf has .* bytes, but", lambda g: g.Allgather([ROW, 1], [ROW[1:].copy(), 1])),
    (ValueError, f"there are {P + 1} counts", vector([1] * (P + 1))),
    (ValueError, "there are 0 displacements", vector(1, [])),
    (ValueError, "from offset -4", vector(1, [r - 1 for r in RANKS])),
    (ValueError, "recvbuf has .* bytes, but", vector(2)),
    (ValueError, "sendbuf has 1 elements, but the counts say 0", vector(0)),
    (ValueError, "give counts as a list", lambda g: g.Allgatherv(ONE, [ROW, (1, 1, 1)])),
    (ValueError, "the counts say", lambda g: g.Reduce_scatter(ints([0] * (P + 1)), ONE, 1)),
    (ValueError, "recvcounts must be given", lambda g: g.Reduce_scatter(MPI.IN_PLACE, ROW)),
    (TypeError, "must be .buffer, counts", lambda g: g.Alltoallw(ROW, ROW)),
    (TypeError, "expected mpi4py.MPI.Op", lambda g: g.Allreduce(ONE, ONE, sum)),
])
def test_a_bad_buffer_is_refused_and_the_group_stays_usable(world, exception, text, call):
    with pytest.raises(exception, match=text):
        call(world)
    assert world.allgather(ME) == RANKS


def test_the_library_reports_what_only_it_can_know(world):
    with mpi_error(MPI.ERR_COUNT, "count is -1"):
        world.Bcast([ONE, -1])
    with mpi_error(MPI.ERR_TYPE, "null"):
        world.Bcast([ONE, MPI.DATATYPE_NULL])
    with mpi_error(MPI.ERR_BUFFER, "MPI_IN_PLACE"):
        world.Allreduce(ONE, MPI.IN_PLACE)
    with mpi_error(MPI.ERR_OP, "MPI_BAND"):
        world.Allreduce(MPI.IN_PLACE, np.ones(1), MPI.BAND)
