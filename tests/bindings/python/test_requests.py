"""Completing requests, the lifetime of their buffers, and threads."""
import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from mpi4py import MPI
from ranks import LEFT, ME, P, RIGHT, mpi_error

import lwgrp
from lwgrp import Request


def test_a_pending_request_keeps_its_buffers_and_its_group(world):
    send, got = np.ones(100_000), np.zeros(100_000)
    watched = weakref.ref(send)
    request = world.Dup().Iallreduce(send, got)
    del send
    gc.collect()
    assert watched() is not None
    request.Wait()
    assert watched() is None and (got == P).all()


def test_a_pending_buffer_cannot_be_resized(world):
    data = bytearray(8)
    request = world.Ibcast(data)
    with pytest.raises(BufferError):
        data.extend(bytes(1000))
    request.Wait()
    data.extend(bytes(1000))


def test_a_dropped_request_keeps_its_buffer_until_it_has_finished(world):
    send, got = np.full(100_000, ME), np.zeros(100_000, int)
    watched = weakref.ref(send)
    world.Issend(send, RIGHT)
    del send
    gc.collect()
    lwgrp.progress()
    assert watched() is not None
    world.Barrier()
    world.Recv(got, LEFT)
    while watched() is not None:
        lwgrp.progress()
    assert (got == LEFT).all()


def test_an_abandoned_receive_lets_go_of_its_buffer_and_takes_no_message(world):
    room = bytearray(4)
    request = world.Irecv(room, ME)
    request.Abandon()
    request.Abandon()
    room.append(0)
    assert not request and request.wait() is None
    assert world.sendrecv("later", ME) == "later" and room == bytes(5)


def test_an_abandoned_send_keeps_its_buffer_unless_it_had_finished(world):
    unmatched, matched = np.ones(1), np.ones(1)
    watched = weakref.ref(unmatched), weakref.ref(matched)
    requests = world.Issend(unmatched, ME, 1), world.Issend(matched, ME, 2)
    world.Recv(np.zeros(1), ME, 2)
    del unmatched, matched
    for request in requests:
        request.Abandon()
    assert not any(requests) and [w() is None for w in watched] == [False, True]


@pytest.mark.skipif(P < 2, reason="a collective of one member finishes at once")
def test_an_abandoned_constructor_leaves_a_null_group():
    with lwgrp.Comm(MPI.COMM_WORLD) as family:
        if ME == 0:
            made, request = family.Isplit()
            request.Abandon()
            assert made == MPI.COMM_NULL and request == MPI.REQUEST_NULL
        MPI.COMM_WORLD.Barrier()


def test_requests_complete_together(world):
    requests, status, statuses = [world.irecv(None, ME, tag) for tag in range(5)], MPI.Status(), []
    assert requests[0].test() == (False, None) and Request.testall(requests) == (False, None)
    assert Request.testsome(requests) == ([], [])
    assert Request.testany(requests) == (MPI.UNDEFINED, False, None)
    world.send("d", ME, 3)
    assert Request.waitany(requests, status) == (3, "d") and status.tag == 3
    world.send("b", ME, 1)
    assert Request.waitsome(requests, statuses) == ([1], ["b"]) and statuses[0].tag == 1
    world.ssend("e", ME, 4)
    assert Request.testany(requests) == (4, True, "e")
    world.send("a", ME, 0)
    world.send("c", ME, 2)
    assert Request.waitall(requests, statuses) == ["a", None, "c", None, None]
    assert [s.tag for s in statuses[:3:2]] == [0, 2] and not any(requests)

    assert Request.Waitany(requests, status) == MPI.UNDEFINED and status.tag == MPI.ANY_TAG
    assert Request.Waitsome(requests) is Request.Testsome([]) is None
    assert Request.Testall(requests) and Request().Test()


def test_mpi_requests_mix_with_ours(world):
    got, statuses = np.zeros(1, int), []
    theirs = MPI.COMM_WORLD.Irecv(got, LEFT, 5)
    with pytest.raises(TypeError, match="takes over an MPI.Request"):
        Request.Waitall([theirs])
    adopted, barrier = Request(theirs), world.Ibarrier()
    sending = MPI.COMM_WORLD.Isend(np.array([ME]), RIGHT, 5)
    lwgrp.wait_mpi([sending])
    Request.Waitall([barrier, adopted], statuses)
    assert not theirs and not sending and got[0] == statuses[1].source == LEFT
    assert not Request(MPI.Request())


def test_a_persistent_request_is_not_taken_over():
    persistent = MPI.COMM_SELF.Recv_init(bytearray(1), 0)
    with pytest.raises(TypeError, match="persistent"):
        Request(persistent)
    persistent.Free()


def test_a_request_that_is_listed_twice_is_refused(world):
    request = world.Ibarrier()
    with mpi_error(MPI.ERR_REQUEST, "listed twice"):
        Request.Waitall([request, request])
    assert request.Wait()


@pytest.mark.parametrize("receive", [
    lambda group: group.Recv(bytearray(99), group.rank),
    lambda group: group.Irecv(bytearray(99), group.rank).Wait(),
    lambda group: Request.Waitall([group.Irecv(bytearray(99), group.rank)]),
    lambda group: group.recv(source=group.rank),
])
def test_the_gil_is_released_while_waiting(world, receive):
    """Only the other thread can send the message."""
    sender = threading.Timer(0.05, world.send, (None, ME))
    sender.start()
    receive(world)
    sender.join()
    assert not world.Iprobe(ME)


def test_a_collective_releases_the_gil(world):
    """The even ranks' threads start on one group, and the odd ranks' on the other."""
    def total(group):
        got = np.ones(1)
        group.Allreduce(MPI.IN_PLACE, got)
        return got[0]

    groups = [world.Dup(), world.Dup()]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(total, groups[::-1] if ME % 2 else groups)) == [P, P]


def test_threads_that_receive_objects_take_whole_messages(world):
    with ThreadPoolExecutor(3) as pool:
        received = [pool.submit(world.recv, None, ME) for _ in range(30)]
        for length in range(30):
            world.send("x" * 10 * length, ME)
        assert sorted(len(each.result()) for each in received) == list(range(0, 300, 10))


def test_the_progress_thread_runs_a_python_operation(world):
    def add(left, right, datatype):
        np.frombuffer(right)[:] += np.frombuffer(left)

    op, got = MPI.Op.Create(add, commute=True), np.zeros(1)
    lwgrp.progress_thread(True)
    request = world.Iallreduce(np.ones(1), got, op)
    if ME == 0:
        request.Wait()
    MPI.COMM_WORLD.Barrier()
    request.Wait()
    lwgrp.progress_thread(False)
    op.Free()
    assert got[0] == P


def test_get_status_leaves_the_request_pending(world):
    request, status = world.irecv(None, ME), MPI.Status()
    assert not request.Get_status(status) and Request().Get_status()
    sending = world.issend("text", ME, 6)
    sending.Cancel()
    while not request.Get_status(status):
        pass
    assert request and (status.source, status.tag) == (ME, 6)
    assert request.wait(status := MPI.Status()) == "text" and status.tag == 6
    assert sending.Wait(status) and not status.Is_cancelled()


def test_testany_completes_one_request(world):
    requests = [MPI.REQUEST_NULL, world.irecv(None, ME), world.irecv(None, ME)]
    status = MPI.Status()
    for tag in 1, 2:
        world.ssend(None, ME, tag)
    assert Request.Testany(requests, status) == (1, True) and status.tag == 1 and requests[2]
    assert Request.Testany(requests) == (2, True)
    assert Request.Testany(requests, status) == (MPI.UNDEFINED, True) and status.tag == MPI.ANY_TAG


def test_a_freed_operation_keeps_its_buffer_until_it_has_finished(world):
    send, got = np.full(100_000, ME), np.full(100_000, -1)
    watched = weakref.ref(send), weakref.ref(view := got[:])
    requests = world.Irecv(view, LEFT), world.Issend(send, RIGHT, 1)
    del send, view
    requests[1].Free()
    requests[0].Free()
    assert not any(requests) and all(w() is not None for w in watched)
    while any(w() is not None for w in watched):
        lwgrp.progress()
    assert (got == LEFT).all()

    world.isend([ME] * 100_000, RIGHT, 2).free()
    assert world.recv(source=LEFT, tag=2) == [LEFT] * 100_000


def test_only_a_message_can_be_freed(world):
    request = world.Ibarrier()
    with mpi_error(MPI.ERR_REQUEST, "lwgrp_comm_ibarrier"):
        request.Free()
    assert request and request.Wait()
    request.free()
    with mpi_error(MPI.ERR_REQUEST, "LWGRP_REQUEST_NULL"):
        request.Free()
