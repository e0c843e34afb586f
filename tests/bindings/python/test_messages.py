"""Messages round a ring, and the sparse exchange."""
import numpy as np
import pytest
from mpi4py import MPI
from ranks import LEFT, ME, P, RANKS, RIGHT, mpi_error

import lwgrp


def described(status):
    return status.Get_source(), status.Get_tag(), status.Get_count(MPI.DOUBLE)


def test_a_status_describes_its_message(world):
    status, room = MPI.Status(), np.full(3, -1.0)
    assert not world.Iprobe()
    world.Barrier()
    world.Send(np.full(2, float(ME)), RIGHT, tag=7)
    assert world.Probe(status=status) and described(status) == (LEFT, 7, 2)
    assert world.Iprobe(LEFT, 7)
    world.Recv(room, status=(status := MPI.Status()))
    assert described(status) == (LEFT, 7, 2) and room.tolist() == [LEFT, LEFT, -1]

    world.Sendrecv(np.array([ME + 0.5]), RIGHT, 8, room, LEFT, 8, status)
    assert described(status) == (LEFT, 8, 1) and room[0] == LEFT + 0.5
    request = world.Irecv(room, LEFT)
    world.Ssend(np.zeros(3), RIGHT, 9)
    request.Wait(status)
    assert described(status) == (LEFT, 9, 3) and not room.any()


def test_objects_of_any_size_travel(world):
    status = MPI.Status()
    assert world.sendrecv([ME] * 100_000, RIGHT, 3, status=status) == [LEFT] * 100_000
    assert (status.source, status.tag) == (LEFT, 3)
    world.send({"from": ME}, RIGHT, 4)
    assert world.probe(LEFT, 4) and world.iprobe(LEFT, 4)
    assert world.recv(source=LEFT, tag=4) == {"from": LEFT}
    small, large = world.irecv(source=LEFT), world.irecv(1 << 20, LEFT)
    world.ssend(ME, RIGHT)
    assert world.issend("x" * 100_000, RIGHT).wait() is None
    assert (small.wait(), large.wait()) == (LEFT, "x" * 100_000)
    assert world.recv(source=MPI.PROC_NULL) is None


def test_a_message_that_is_too_long_is_an_error(world):
    sending = world.isend("x" * 40_000, RIGHT)
    with mpi_error(MPI.ERR_TRUNCATE, "lwgrp_comm_irecv"):
        (receiving := world.irecv(source=LEFT)).wait()
    sending.wait()
    assert not receiving and receiving.wait() is None
    assert world.sendrecv(ME, RIGHT) == LEFT


def test_a_cancelled_receive_gives_nothing(world):
    request, status = world.irecv(), MPI.Status()
    request.cancel()
    assert request.wait(status) is None and status.Is_cancelled()


def test_connect_allows_any_target(world):
    group = world.Split()
    if P > 3:
        with mpi_error(MPI.ERR_GROUP, "lwgrp_comm_connect"):
            group.send(ME, (ME + 2) % P)
    group.Connect([(ME + 2) % P])
    assert group.sendrecv(ME, (ME + 2) % P) == (ME - 2) % P


def test_parcels_arrive_sorted(world):
    expected = [] if ME else [(r, bytes([r] * r)) for r in RANKS]
    assert world.Sparse_alltoall({0: np.full(ME, ME, "B")}) == expected
    assert world.Isparse_alltoall([(0, bytes([ME] * ME))]).wait() == expected
    assert world.sparse_alltoall([(RIGHT, "a"), (RIGHT, {ME})]) == [(LEFT, "a"), (LEFT, {LEFT})]
    assert world.isparse_alltoall({RIGHT: None}).wait() == [(LEFT, None)]
    assert world.sparse_alltoall({}) == []


def test_bad_parcels_are_refused(world):
    with pytest.raises(TypeError, match="pair of a rank and a buffer"):
        world.Sparse_alltoall([5])
    with pytest.raises(ValueError, match="not contiguous"):
        world.Sparse_alltoall({0: np.zeros(4)[::2]})
    with mpi_error(MPI.ERR_RANK, "rank"):
        world.sparse_alltoall({P: 1})


def test_a_matched_message_is_kept_for_its_receive(world):
    status, room = MPI.Status(), np.full(3, -1.0)
    assert world.Improbe() is None and lwgrp.Message.Iprobe(world) is None
    world.Barrier()
    for i in range(3):
        world.Send(np.array([ME, i], float), RIGHT, 7)
    first = world.Mprobe(status=status)
    while not (second := world.Improbe(LEFT, tag=7)):
        pass
    assert described(status) == (LEFT, 7, 2) and first != second
    assert first not in (MPI.MESSAGE_NULL, MPI.MESSAGE_NO_PROC)
    world.Recv(room, LEFT)
    assert room[1] == 2
    world.Free()

    second.Irecv(room).Wait(status := MPI.Status())
    assert described(status) == (LEFT, 7, 2) and room.tolist() == [LEFT, 1, -1]
    with pytest.raises(ValueError, match="buf has 24 bytes"):
        first.Recv([room, 4])
    with mpi_error(MPI.ERR_COUNT, "count is -1"):
        first.Recv([room, -1])
    first.Recv(room, status := MPI.Status())
    assert described(status) == (LEFT, 7, 2) and room[1] == 0
    assert not first and first == MPI.MESSAGE_NULL == second and lwgrp.Message() == MPI.MESSAGE_NULL
    with mpi_error(MPI.ERR_REQUEST, "LWGRP_MESSAGE_NULL"):
        first.Recv(room)


def test_a_matched_object_may_have_any_size(world):
    sending = [world.isend([ME] * 100_000, RIGHT, tag) for tag in (1, 2)]
    first, second = lwgrp.Message.probe(world, LEFT), world.mprobe(LEFT)
    assert second.irecv().wait() == first.recv(status := MPI.Status()) == [LEFT] * 100_000
    assert status.tag == 1
    lwgrp.Request.Waitall(sending)


def test_a_matched_probe_of_no_process_finds_a_message(world):
    message = world.improbe(MPI.PROC_NULL)
    assert message and message == MPI.MESSAGE_NO_PROC and message != MPI.MESSAGE_NULL
    assert message.recv(status := MPI.Status()) is None and status.source == MPI.PROC_NULL
    assert message == MPI.MESSAGE_NULL and world.mprobe(MPI.PROC_NULL).irecv().wait() is None


def test_a_persistent_request_runs_again_and_again(world):
    sent, got, status = np.zeros(2), np.zeros(2), MPI.Status()
    halo = [world.Recv_init(got, LEFT), world.Ssend_init(sent, RIGHT, tag=4)]
    for run in range(1, 4):
        sent[1] = run
        lwgrp.Request.Startall(halo)
        assert halo[0].Wait(status) and described(status) == (LEFT, 4, 2) and got[1] == run
        lwgrp.Request.Waitall(halo)
        assert all(halo)
    halo[1].Free()
    assert not halo[1]


def test_an_alltoallv_takes_a_datatype_for_each_side(world):
    pair = MPI.DOUBLE.Create_contiguous(2).Commit()
    got = np.zeros(2 * P)
    world.Alltoallv([np.full(2 * P, float(ME)), [1] * P, pair], [got, [2] * P])
    assert list(got) == [r for r in RANKS for _ in range(2)]
    pair.Free()
