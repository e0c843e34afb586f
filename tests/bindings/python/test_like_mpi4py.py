"""The same code runs on a group and on an mpi4py communicator, and must give the same result."""
import array
import warnings

import numpy as np
import pytest
from mpi4py import MPI
from ranks import COUNTS, LEFT, ME, P, RANKS, RIGHT, STAIRS, mpi_error

import lwgrp


@pytest.fixture(scope="module")
def theirs():
    communicator = MPI.COMM_WORLD.Dup()
    yield communicator
    communicator.Free()


class Tensor:
    """An array that has only DLPack, as PyTorch's have."""

    def __init__(self, values):
        self.__dlpack__, self.__dlpack_device__ = values.__dlpack__, values.__dlpack_device__


def numbered(length=4 * P):
    return np.arange(length, dtype="i") + 100 * (ME + 1)


def requests_of(group):
    return lwgrp.Request if isinstance(group, lwgrp.Comm) else MPI.Request


def run(group, name, blocking, *arguments):
    if blocking:
        getattr(group, name)(*arguments)
    else:
        getattr(group, "I" + name.lower())(*arguments).Wait()


# Each selects two elements from index 1 on. Some are accepted by only one of mpi4py 3.1 and 4.
TWO_FROM_1 = [lambda a: [a, [2, 1], MPI.INT], lambda a: (a, [2, 1]), lambda a: [a, [2, 1], "i"],
              lambda a: [a, np.int8(2), np.uint64(1), None], lambda a: [a, (np.array(2), True)],
              lambda a: [a, 4 / 2, np.float32(1), "i4"], lambda a: [Tensor(a), (2, 1)],
              lambda a: [a[:3], [None, 1]], lambda a: [a[1:], [2, None]],
              lambda a: Tensor(a[1:3]), lambda a: [Tensor(a[1:3].reshape(2, 1).T), MPI.INT],
              lambda a: [MPI.memory.fromaddress(a.ctypes.data + 4, 8), MPI.INT]]


@pytest.mark.parametrize("describe", TWO_FROM_1)
def test_each_description_of_a_block_selects_the_same_elements(world, theirs, describe):
    def results(group, describe):
        sent, got = numbered(), [numbered() for _ in range(3)]
        group.Bcast(describe(got[0]), P - 1)
        group.Iallreduce(describe(sent), describe(got[1])).Wait()
        group.Sendrecv(describe(sent), RIGHT, 0, describe(got[2]), LEFT)
        return np.array(got).tolist()

    assert results(world, describe) == results(theirs, lambda a: [a, (2, 1), MPI.INT])


@pytest.mark.parametrize("describe", [
    lambda a: [a, np.array(2), np.array(3), MPI.INT], lambda a: [a, (np.int16(2), np.int64(3))],
    lambda a: [a, (np.full(P, 2.0), np.arange(P) * 3.0), "i"],
    lambda a: [Tensor(a), array.array("l", [2] * P), range(0, 3 * P, 3), None],
    lambda a: [a, (2,) * P, tuple(range(0, 3 * P, 3)), "i"],
])
def test_each_description_of_a_vector_selects_the_same_elements(world, theirs, describe):
    def result(group, describe):
        got = -numbered()
        group.Alltoallv(describe(numbered()), describe(got))
        return got.tolist()

    assert result(world, describe) == result(theirs, lambda a: [a, (2, 3), MPI.INT])


def test_each_description_for_alltoallw_selects_the_same_elements(world, theirs):
    counts, displs, types = [2] * P, [12 * r for r in RANKS], [MPI.INT] * P

    def result(group, describe):
        sent, got = numbered(), -numbered()
        group.Alltoallw(describe(sent), describe(got))
        return got.tolist()

    def absolute(a):
        made = [MPI.INT.Create_hindexed([2], [a.ctypes.data + d]).Commit() for d in displs]
        to_free.extend(made)
        return [None, [1] * P, [0] * P, made]

    to_free = []
    expected = result(theirs, lambda a: [a, counts, displs, types])
    assert result(world, lambda a: [a, [counts, displs], types]) == expected
    assert result(world, lambda a: (a, np.array([counts, displs]), tuple(types))) == expected
    assert result(world, absolute) == expected
    for datatype in to_free:
        datatype.Free()


# The arguments, from an array and the word for "in place".
IN_PLACE = {
    "Reduce": lambda a, here: (a, None) if ME else (here, a),
    "Allreduce": lambda a, here: (here, a),
    "Scan": lambda a, here: (here, a),
    "Exscan": lambda a, here: (here, a),
    "Reduce_scatter_block": lambda a, here: (here, a),
    "Reduce_scatter": lambda a, here: (here, a, [4] * P),
    "Gather": lambda a, here: (a[:4], None) if ME else (here, a),
    "Gatherv": lambda a, here: (a[:ME + 1], None) if ME else (here, [a, COUNTS]),
    "Scatter": lambda a, here: (None, a[:4]) if ME else (a, here),
    "Scatterv": lambda a, here: (None, a[:ME + 1]) if ME else ([a, COUNTS], here),
    "Allgather": lambda a, here: (here, a),
    "Allgatherv": lambda a, here: (here, [a, RANKS]),
    "Alltoall": lambda a, here: (here, a),
    "Alltoallv": lambda a, here: (here, [a, (2, 3)]),
    "Alltoallw": lambda a, here: (here, [a, [1] * P, [4 * r for r in RANKS], [MPI.INT] * P]),
}


def defined_part(name, values):
    """MPI does not say what the rest of the buffer holds afterwards."""
    if name == "Exscan" and ME == 0:
        return []
    return (values[:4] if name.startswith("Reduce_scatter") else values).tolist()


@pytest.mark.parametrize("blocking", [True, False])
@pytest.mark.parametrize("name", IN_PLACE)
def test_none_means_in_place(world, theirs, name, blocking):
    got, expected = numbered(), numbered()
    run(world, name, blocking, *IN_PLACE[name](got, None))
    run(theirs, name, True, *IN_PLACE[name](expected, MPI.IN_PLACE))
    assert defined_part(name, got) == defined_part(name, expected)


def test_none_is_still_an_empty_buffer_for_a_member_with_nothing_to_send(world):
    mine, got = np.full(ME, ME, "i") if ME else None, np.zeros(sum(RANKS), "i")
    world.Allgatherv(mine, [got, RANKS])
    assert got.tolist() == [r for r in RANKS for _ in range(r)]
    got[:] = 0
    world.Gatherv(None if ME == 1 else np.full(ME, ME, "i"), [got, [r * (r > 1) for r in RANKS]])
    assert got.sum() == (0 if ME else sum(r * r for r in RANKS[2:]))
    world.Allreduce(None, None, MPI.BOR)
    world.Reduce_scatter(None, None, op=MPI.BOR)

    got = np.zeros(P - 1, "i")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if ME == 0:
            world.Alltoallv(None, [got, [0] + [1] * (P - 1)])
        else:
            world.Alltoallv([np.array([ME], "i"), [1] + [0] * (P - 1)], None)
    assert got.tolist() == ([0] * (P - 1) if ME else RANKS[1:])
    assert ["sends nothing" in str(w.message) for w in caught] == [True] * (ME == 0 and P > 1)


def test_the_datatype_of_an_empty_buffer_does_not_matter(world):
    for empty in np.array([]), b"", [None, 0, MPI.DATATYPE_NULL]:
        got = np.zeros(P, "i")
        world.Allgatherv(np.array([ME], "i") if ME else empty, [got, [0] + [1] * (P - 1)])
        assert got.tolist() == RANKS[1:] + [0]


# The arguments, from a matrix of P columns, one of its columns as a datatype, and a plain array.
TWO_DATATYPES = {
    "Gather": lambda matrix, column, plain: (plain[:3], [matrix, 1, column], P - 1),
    "Scatter": lambda matrix, column, plain: ([matrix, 1, column], plain[:3], P - 1),
    "Allgather": lambda matrix, column, plain: (plain[:3], [matrix, 1, column]),
    "Alltoall": lambda matrix, column, plain: ([matrix, 1, column], plain),
    "Gatherv": lambda matrix, column, plain: (plain[:3], [matrix, 1, RANKS[::-1], column]),
    "Scatterv": lambda matrix, column, plain: ([matrix, 1, RANKS[::-1], column], plain[:3]),
    "Allgatherv": lambda matrix, column, plain: ([matrix, 1, column], [plain, 3]),
}


@pytest.mark.parametrize("blocking", [True, False])
@pytest.mark.parametrize("name", TWO_DATATYPES)
def test_the_two_buffers_may_have_different_datatypes(world, theirs, name, blocking):
    def result(group, blocking):
        matrix, plain = numbered(3 * P), -numbered(3 * P)
        run(group, name, blocking, *TWO_DATATYPES[name](matrix, column, plain))
        return matrix.tolist(), plain.tolist()

    strided = MPI.INT.Create_vector(3, 1, P)
    column = strided.Create_resized(0, 4).Commit()
    assert result(world, blocking) == result(theirs, True)
    column.Free()
    strided.Free()


def test_two_datatypes_must_describe_the_same_bytes(world):
    text = bytearray(2 * P)
    world.Allgather(b"ab", [text, MPI.CHAR])
    assert text == b"ab" * P
    with pytest.raises(ValueError, match="sendbuf has 1 bytes for a member, but recvbuf has 2"):
        world.Allgatherv(b"a", [text, MPI.CHAR])
    with pytest.raises(ValueError, match="different datatypes"):
        world.Allgather(np.ones(1, "f"), np.ones(P, "i"))


def test_reduce_scatter_finds_its_counts_in_the_non_blocking_form_too(world):
    got = np.zeros(ME + 1, "i")
    world.Ireduce_scatter(np.array(STAIRS, "i"), got).Wait()
    assert got.tolist() == [P * ME] * (ME + 1)
    world.Reduce_scatter(np.ones(P, "i"), got[:1], np.ones(P))
    assert got[0] == P


def test_a_tensor_is_checked_and_kept_alive(world):
    with pytest.raises(BufferError, match="Bcast: buf is not contiguous"):
        world.Bcast(Tensor(np.zeros(4)[::2]))
    for dtype in "bhilBHILfdFD":
        got = np.zeros((2, 3), dtype, order="F")
        request = world.Iallreduce(Tensor(np.ones((2, 3), dtype, order="F")), Tensor(got))
        np.zeros((2, 3), dtype)
        request.Wait()
        assert (got == P).all()


def test_a_number_must_be_whole(world):
    assert world.Split(np.float64(ME > 0), 2.0).size == (P - 1 if ME else 1)
    with pytest.raises(TypeError, match="expected an integer, but got the float 1.5"):
        world.Bcast([numbered(), 1.5])
    with pytest.raises(ValueError, match=r"must be a count, or \(count, displacement\)"):
        world.Bcast([numbered(), [1, 1, 1]])
    with pytest.raises(ValueError, match="recvbuf has 0 bytes"):
        world.Allgatherv(numbered(1), [None, 1, MPI.INT])


def test_the_room_of_irecv_may_be_a_numpy_integer(world):
    request = world.irecv(np.int64(100_000), LEFT)
    world.send("x" * 50_000, RIGHT)
    assert request.wait() == "x" * 50_000


def fields(status):
    return status.source, status.tag, status.Get_count(), status.Is_cancelled()


@pytest.mark.parametrize("junk", [None, 5, b"read only", np.zeros(4)[::2], [b"", 9], lambda: 0])
def test_any_buffer_goes_with_proc_null(world, theirs, junk):
    def results(group):
        statuses, nobody = [MPI.Status() for _ in range(2)], MPI.PROC_NULL
        for send in group.Send, group.Ssend, group.send, group.ssend:
            send(junk, nobody)
        for start in group.Isend, group.Issend, group.isend, group.issend:
            start(junk, nobody).Wait()
        group.Recv(junk, nobody, status=statuses[0])
        group.Sendrecv(junk, nobody, 0, junk, nobody, status=statuses[1])
        index = requests_of(group).Waitany([group.Irecv(junk, nobody)])
        objects = group.irecv(junk, nobody).wait(), group.sendrecv(junk, nobody, source=nobody)
        return index, objects, list(map(fields, statuses))

    assert results(world) == results(theirs)


@pytest.mark.parametrize("room", [1, 2, 3])
@pytest.mark.parametrize("method", ["Waitall", "waitall", "Testall", "Waitsome", "testsome"])
def test_statuses_may_be_a_tuple(world, theirs, method, room):
    def tags(group):
        requests = [group.irecv(None, ME, tag) for tag in (5, 6)]
        for tag in 5, 6:
            group.ssend(tag, ME, tag)
        statuses = tuple(MPI.Status() for _ in range(room))
        getattr(requests_of(group), method)(requests, statuses)
        assert not any(requests)
        return [status.tag for status in statuses]

    assert tags(world) == tags(theirs)


def test_wait_mpi_takes_a_tuple_of_statuses(theirs):
    statuses = (MPI.Status(),)
    lwgrp.wait_mpi([theirs.Irecv(bytearray(1), ME), theirs.Isend(b"x", ME, 4)], statuses)
    assert statuses[0].tag == 4


def test_a_list_may_hold_the_null_request_of_mpi4py(world, theirs):
    def results(group):
        Request, statuses = requests_of(group), []
        requests = [MPI.REQUEST_NULL, group.irecv(None, ME), MPI.Request()]
        group.ssend("text", ME, 3)
        first = Request.waitall(requests, statuses), [s.tag for s in statuses]
        # The receive is null now, so its status is empty.
        Request.Waitall(requests, statuses)
        return (first, [s.tag for s in statuses], Request.waitany(requests),
                Request.testany(requests), Request.waitsome(requests), Request.Testall(requests))

    assert results(world) == results(theirs)


def test_a_receive_that_succeeds_leaves_the_error_field(world):
    status = MPI.Status()
    status.error = 12345
    world.send(1, ME, 7)
    world.recv(None, ME, status=status)
    assert (status.tag, status.error) == (7, 12345)


def test_the_statuses_of_waitall_say_which_receive_failed(world):
    requests, statuses = [world.Irecv(bytearray(n), ME) for n in (2, 1)], []
    world.Send(b"ab", ME)
    world.Send(b"ab", ME)
    with mpi_error(MPI.ERR_TRUNCATE, "irecv"):
        lwgrp.Request.Waitall(requests, statuses)
    assert [status.error for status in statuses] == [MPI.SUCCESS, MPI.ERR_TRUNCATE]


def comparisons(handle, null):
    return handle == null, null == handle, handle != null, null != handle, bool(handle)


def test_handles_compare_with_the_null_handles(world, theirs):
    def results(group):
        null, made, request = group.Split(MPI.UNDEFINED), group.Dup(), group.Ibarrier()
        found = [comparisons(null, MPI.COMM_NULL), comparisons(null, MPI.COMM_WORLD),
                 comparisons(null, MPI.REQUEST_NULL), comparisons(made, MPI.Intracomm()),
                 comparisons(made, made), comparisons(made, group), comparisons(null, None)]
        receive = group.Irecv(bytearray(1), ME)
        found.append(comparisons(receive, MPI.REQUEST_NULL))
        group.Send(b"x", ME)
        requests_of(group).Waitall([request, receive])
        made.Free()
        return found + [comparisons(made, MPI.COMM_NULL), comparisons(request, MPI.REQUEST_NULL),
                        comparisons(receive, MPI.Request()), comparisons(request, MPI.COMM_NULL)]

    assert results(world) == results(theirs)


def test_a_handle_stays_a_key_after_it_has_become_null(world):
    handles = [world.Dup(), world.Dup(), world.Ibarrier(), world.Ibarrier()]
    places = {handle: place for place, handle in enumerate(handles)}
    lwgrp.Request.Waitall(handles[2:])
    for group in handles[:2]:
        group.Free()
    assert [places[h] for h in handles] == [handles.index(h) for h in handles] == [0, 1, 2, 3]


def members(group):
    if group == MPI.COMM_NULL:
        return None
    found = group.allgather(ME), group.Is_inter(), group.Is_intra(), group.is_inter, group.is_intra
    group.Free()
    return found


@pytest.mark.parametrize("make", [
    lambda g: g.Clone(), lambda g: g.Dup(MPI.INFO_NULL), lambda g: g.Dup(info=None),
    lambda g: g.Split_type(MPI.UNDEFINED),
    lambda g: g.Split_type(MPI.COMM_TYPE_SHARED, key=-ME, info=MPI.INFO_NULL),
    lambda g: g.Split_type(MPI.UNDEFINED if ME == 1 else MPI.COMM_TYPE_SHARED),
])
def test_constructors_make_the_same_groups(world, theirs, make):
    assert members(make(world)) == members(make(theirs))


def test_the_mpi_library_serves_the_other_types_of_split(world, theirs):
    # Open MPI's own types count up from its MPI_COMM_TYPE_SHARED, and 10 is the host.
    split_type = 10 if MPI.get_vendor()[0] == "Open MPI" else MPI.COMM_TYPE_HW_GUIDED
    info = MPI.Info.Create()
    info.Set("mpi_hw_resource_type", "mpi_shared_memory")
    assert members(world.Split_type(split_type, -ME, info)) == members(
        theirs.Split_type(split_type, -ME, info))
    assert not lwgrp.Comm().Split_type(split_type, 0, info)
    info.Free()
    with pytest.raises(MPI.Exception):
        world.Split_type(-77)


def test_a_receive_may_have_room_to_spare(world):
    got = np.full(3, -1, "i")
    world.Scatterv([np.arange(P, dtype="i"), 1], got)
    assert got.tolist() == [ME, -1, -1]
    got, pair = np.full(4 * P, -1, "i"), MPI.INT.Create_contiguous(2).Commit()
    world.Gatherv(np.full(2, ME, "i"), [got, 2, pair])
    pair.Free()
    assert got.tolist() == [-1 if ME else v for r in RANKS for v in (r, r, -1, -1)]


def test_a_null_datatype_is_accepted_without_elements(world):
    nothing, status = [None, 0, MPI.DATATYPE_NULL], MPI.Status()
    world.Sendrecv(nothing, RIGHT, 6, nothing, LEFT, status=status)
    assert fields(status) == (LEFT, 6, 0, False)
    counts = [int(r == ME) for r in RANKS]
    lists = counts, [0] * P, [MPI.INT if n else MPI.DATATYPE_NULL for n in counts]
    got = -numbered()
    world.Alltoallw([numbered(), *lists], [got, *lists])
    assert got[0] == numbered()[0]
