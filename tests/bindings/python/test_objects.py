"""The lower-case collectives."""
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


def test_a_result_is_a_copy(world):
    mine = [ME]
    assert world.bcast(mine) is not mine and world.allreduce(mine) is not mine


def test_an_error_before_the_first_message_leaves_the_group_usable(world):
    with pytest.raises(ValueError, match=f"there are {P + 1} objects"):
        world.alltoall(range(P + 1))
    with pytest.raises(TypeError, match="pickle"):
        world.allgather(r for r in RANKS)
    assert world.allgather(None) == [None] * P
