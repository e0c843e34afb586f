import copy
import gc
import inspect
import pickle
import random
import weakref

import numpy as np
import pytest
from mpi4py import MPI
from ranks import ME, P, RANKS, mpi_error

import lwgrp

ALIKE = (P + 1 - ME % 2) // 2
PARITY = "odd" if ME % 2 else "even"


def place(group):
    assert (group.rank, group.size) == (group.Get_rank(), group.Get_size())
    assert bool(group) == (group.size > 0)
    return group.rank, group.size


def test_constructors_make_the_right_groups(world):
    assert place(world.Split(ME % 2, -ME)) == (ALIKE - 1 - ME // 2, ALIKE)
    assert place(world.Split(key=np.int64(-ME))) == (P - 1 - ME, P)
    assert place(world.Split(MPI.UNDEFINED)) == (-1, 0)
    assert place(world.Split_indexed(0, -ME).Range(P - 1, 0, -1)) == (ME, P)
    assert place(world.Split_bin(2, ME % 2)) == (ME // 2, ALIKE)
    assert place(world.Split_str("é" + PARITY)) == (ME // 2, ALIKE)
    assert place(world.Split_str(None)) == (-1, 0)
    assert place(world.Range(P - 1, 0, -1, id=lwgrp.MAX_ID)) == (P - 1 - ME, P)
    assert place(world.Incl(reversed(RANKS))) == (P - 1 - ME, P)
    assert place(world.Incl([])) == (-1, 0)
    assert place(copy.copy(world)) == (ME, P)
    assert world.Rank_str(PARITY) == (min(P, 2), ME % 2)
    assert place(world.Split_levels()[0]) == (ME, P)
    local, leaders = world.Split_levels(PARITY)
    local, leaders = local.Split_bin_2level(leaders, 1, 0)
    assert place(local) == (ME // 2, ALIKE)
    assert place(leaders) == ((ME, min(P, 2)) if ME < 2 else (-1, 0))


def test_a_group_is_usable_once_its_request_has_completed(world):
    made, requests = zip(world.Isplit(ME % 2), world.Isplit_bin(2, ME % 2), world.Idup())
    with mpi_error(MPI.ERR_COMM, "still being made"):
        made[0].Barrier()
    lwgrp.Request.Waitall(requests)
    assert [place(group) for group in made] == [(ME // 2, ALIKE)] * 2 + [(ME, P)]
    world.Idup()[1].Wait()


def test_groups_and_communicators_convert(world):
    backwards = world.Split(0, -ME)
    backwards.Index()
    assert (backwards.Address(0), backwards.Rank_of(0)) == (P - 1, P - 1)
    assert backwards.Dup_named("copy").Shares_memory(backwards.rank) is True
    communicator = backwards.To_mpicomm()
    assert isinstance(communicator, MPI.Intracomm) and communicator.rank == P - 1 - ME
    with lwgrp.Comm.Build_from_mpicomm(communicator) as borrowed:
        assert borrowed.allgather(ME) == RANKS[::-1]
    communicator.Free()
    assert lwgrp.Comm(MPI.COMM_NULL).To_mpicomm() == MPI.COMM_NULL


def test_a_subclass_makes_its_own_kind():
    class Mine(lwgrp.Comm):
        pass
    assert type(Mine(MPI.COMM_WORLD).Split()) is Mine


def test_the_null_group_does_nothing():
    null, values = lwgrp.Comm(), np.array([3])
    null.Allreduce(MPI.IN_PLACE, values)
    null.Ialltoallv([values, [1]], [values, [1]]).Wait()
    null.Reduce_scatter(values, values)
    assert values[0] == 3 and place(null) == place(null.Split()) == (-1, 0)
    assert null.allgather(1) == null.alltoall([1]) == []
    assert null.bcast(1) is null.gather(1) is null.scatter([1]) is null.allreduce(1) is None


def test_a_freed_group_refuses_calls(world):
    with world.Dup() as group:
        kept = group.Copy()
    group.Free()
    assert place(group) == (-1, 0) and kept.allreduce(1) == P
    with mpi_error(MPI.ERR_COMM, "Allreduce: the group has been freed"):
        group.Allreduce(MPI.IN_PLACE, np.ones(1))


def test_groups_are_collected_in_any_order_on_each_member():
    family = lwgrp.Comm(MPI.COMM_WORLD)
    cycles = [[family.Split(0, (ME + i) % P)] for i in range(200)]
    for cycle in cycles:
        cycle.append(cycle)
    watched = [weakref.ref(cycle[0]) for cycle in cycles]
    survivor = cycles[0][0].Dup()
    del family, cycle
    random.Random(ME).shuffle(cycles)
    while cycles:
        del cycles[-20:]
        gc.collect()
        assert survivor.Split(0, -ME).allgather(ME) == RANKS[::-1]
    assert not any(reference() for reference in watched)


def test_collected_families_give_back_their_communicators():
    deleted = []
    key = MPI.Comm.Create_keyval(copy_fn=True, delete_fn=lambda *_: deleted.append(1))
    parent = MPI.COMM_WORLD.Dup()
    parent.Set_attr(key, "inherited by the family's duplicate")
    child = lwgrp.Comm(parent).Split()
    lwgrp.progress()
    assert not deleted
    del child
    lwgrp.progress()
    assert deleted
    parent.Free()
    MPI.Comm.Free_keyval(key)


def test_errors_are_mpi_exceptions_that_name_the_cause(world):
    with mpi_error(MPI.ERR_ROOT, f"lwgrp_comm_bcast: root is {P}") as caught:
        world.bcast(1, root=P)
    again = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(again, lwgrp.Error) and again.error_class == MPI.ERR_ROOT
    assert again.error_string == str(caught.value)
    with mpi_error(MPI.ERR_DIMS, "no grid"):
        world.Call_errhandler(MPI.ERR_DIMS, "no grid")
    with mpi_error(MPI.ERR_ARG, "-5"):
        world.Isplit(-5)[1].Wait()
    with mpi_error(MPI.ERR_RANK, "repeated"):
        world.Incl([0, 0])
    with mpi_error(MPI.ERR_ARG, "guess"):
        lwgrp.tune("allreduce=guess")
    assert world.allreduce(1) == P


def test_counters_follow_the_traffic(world):
    def sent():
        return lwgrp.counter("shared.records") + lwgrp.counter("mpi.messages")

    before = sent()
    world.Barrier()
    assert (sent() > before) == (P > 1)
    with mpi_error(MPI.ERR_ARG, "shared.written"):
        lwgrp.counter("guess")


@pytest.mark.parametrize("exception, text, call", [
    (TypeError, "missing required argument 'bin'", lambda g: g.Split_bin(2)),
    (TypeError, "takes at most 2 arguments", lambda g: g.Split(0, 0, 0)),
    (TypeError, "unexpected keyword argument 'colour'", lambda g: g.Split(colour=0)),
    (TypeError, "multiple values for argument 'color'", lambda g: g.Split(0, color=0)),
    (TypeError, "float", lambda g: g.Split(0.5)),
    (OverflowError, "does not fit", lambda g: g.Split(2**32)),
    (ValueError, "null", lambda g: g.Split_str("a\0b")),
    (TypeError, "str", lambda g: g.Split_str(5)),
    (TypeError, "integer", lambda g: g.Incl(["0"])),
    (TypeError, "expected lwgrp.Comm", lambda g: g.Split_bin_2level(MPI.COMM_WORLD, 1, 0)),
    (TypeError, "expected mpi4py.MPI.Comm", lambda g: lwgrp.Comm(g)),
    (TypeError, "cannot be pickled", pickle.dumps),
])
def test_bad_arguments_are_refused(world, exception, text, call):
    with pytest.raises(exception, match=text):
        call(world)


def test_methods_describe_themselves():
    assert list(inspect.signature(lwgrp.Comm.Reduce).parameters) == [
        "self", "sendbuf", "recvbuf", "op", "root"]
