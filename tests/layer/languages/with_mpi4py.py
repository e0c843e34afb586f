"""A plain mpi4py program. mpi4py loads MPI late, and asks for MPI_THREAD_MULTIPLE."""
from array import array
from concurrent.futures import ThreadPoolExecutor

from mpi4py import MPI

LEAKED = 100_000
WORLD = MPI.COMM_WORLD


def objects_travel(comm: MPI.Comm) -> None:
    left, right = (comm.rank - 1) % comm.size, (comm.rank + 1) % comm.size
    request = comm.isend({"from": comm.rank}, right)
    assert comm.recv(source=MPI.ANY_SOURCE) == {"from": left}
    request.wait()
    assert comm.allgather(str(comm.rank)) == [str(rank) for rank in range(comm.size)]


def objects_are_reduced(comm: MPI.Intracomm) -> None:
    """For this, mpi4py keeps a dup of its own in an attribute."""
    assert comm.allreduce([comm.rank]) == list(range(comm.size))


def errors_are_exceptions(comm: MPI.Intracomm) -> None:
    try:
        comm.Bcast(array("i", [0]), root=comm.size)
    except MPI.Exception as error:
        assert error.Get_error_class() == MPI.ERR_ROOT
    else:
        raise AssertionError("a bad root was accepted")


def a_dup_keeps_its_kind(comm: MPI.Intracomm) -> None:
    ring = comm.Create_cart([comm.size], [True])
    copy = MPI.Cartcomm(MPI.Comm.f2py(ring.py2f())).Dup()
    assert isinstance(copy, MPI.Cartcomm) and copy.topology == MPI.CART
    assert copy.Get_topo() == ([comm.size], [1], [comm.rank])
    copy.Free()
    ring.Free()


def threads_work_at_once(comm: MPI.Intracomm) -> None:
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(objects_travel, [comm.Dup() for _ in range(3)]))


def splits_may_be_leaked(comm: MPI.Intracomm) -> None:
    for _ in range(LEAKED):
        last = comm.Split(0, comm.rank)
    objects_travel(last)


for test in (objects_travel, objects_are_reduced, errors_are_exceptions, a_dup_keeps_its_kind,
             threads_work_at_once, splits_may_be_leaked):
    reversed_world = WORLD.Split(0, -WORLD.rank)
    assert isinstance(reversed_world, MPI.Intracomm) and reversed_world.size > 1
    test(reversed_world)
    reversed_world.Free()
