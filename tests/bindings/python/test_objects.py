"""The lower-case collectives."""
import lwgrp
import pytest
from mpi4py import MPI
from ranks import ME, P, RANKS, triangle


def test_objects_of_any_size_travel(world):
    def mine(rank):
        return {"rank": rank, "text": "é" * 50_000 * rank}

    world.barrier()
    assert world.bcast(mine(ME), root=P - 1) == mine(P - 1)
    assert world.allgather(mine(ME)) == [mine(r) for r in RANKS]
    assert world.gather(mine(ME), root=P - 1) == ([mine(r) for r in RANKS] if ME == P - 1 else None)
    assert world.scatter(None if ME else map(mine, RANKS)) == mine(ME)
    assert world.alltoall([(ME, mine(r)) for r in RANKS]) == [(r, mine(ME)) for r in RANKS]


def test_reductions_fold_in_rank_order(world):
    assert world.allreduce(ME + 1) == triangle(P)
    assert world.allreduce([ME]) == RANKS
    assert world.allreduce((-ME, ME), MPI.MINLOC) == (1 - P, P - 1)
    assert world.reduce([ME], lambda a, b: b + a, root=P - 1) == (
        RANKS[::-1] if ME == P - 1 else None)
    assert world.scan([ME]) == RANKS[:ME + 1]
    assert world.exscan([ME]) == (RANKS[:ME] or None)


def test_an_operation_may_change_its_first_operand(world):
    def extend(first, second):
        first.extend(second)
        return first

    mine = [ME]
    assert world.scan(mine, extend) == RANKS[:ME + 1]
    assert world.exscan(mine, extend) == (RANKS[:ME] or None)
    assert mine == [ME]


def test_an_allreduce_calls_the_operation_once_for_each_further_member(world):
    calls = []
    assert world.allreduce(1, lambda a, b: calls.append(b) or a + b) == P
    assert world.allreduce(len(calls)) == P - 1


@pytest.mark.skipif(P < 3, reason="an exscan of two members calls no operation")
@pytest.mark.parametrize("method", ["allreduce", "scan", "exscan"])
def test_an_operation_that_raises_does_so_on_all_members(world, method):
    with pytest.raises(RuntimeError if ME else ZeroDivisionError, match="by zero"):
        getattr(world, method)(0, lambda a, b: a / b)
    assert world.allreduce(1) == P


@pytest.mark.parametrize("method", ["bcast", "gather", "scatter", "reduce"])
@pytest.mark.parametrize("rank", [-1, P])
def test_a_root_outside_the_group_is_refused(world, method, rank):
    with pytest.raises(lwgrp.Error, match=f"root is {rank}"):
        getattr(world, method)(RANKS, root=rank)


def test_the_null_group_gives_no_objects():
    null = lwgrp.Comm()
    assert null.allgather(1) == null.alltoall([]) == []
    for method in null.bcast, null.gather, null.scatter, null.reduce:
        assert method([1]) is method([1], root=-1) is None
    assert null.allreduce(1) is null.scan(1) is null.exscan(1) is None


def test_a_result_is_a_copy(world):
    mine = [ME]
    assert world.bcast(mine) is not mine and world.allreduce(mine) is not mine


def test_an_error_before_the_first_message_leaves_the_group_usable(world):
    with pytest.raises(ValueError, match=f"there are {P + 1} objects"):
        world.alltoall(range(P + 1))
    with pytest.raises(TypeError, match="pickle"):
        world.allgather(r for r in RANKS)
    assert world.allgather(None) == [None] * P
