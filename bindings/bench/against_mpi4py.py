"""Time lwgrp's Python methods beside mpi4py's, in turns, on the same members and buffers.

A time is the median of the slowest member's. A ratio is the median, over the rounds, of lwgrp's
time divided by mpi4py's in the same round.
"""
from __future__ import annotations

import statistics
from typing import Callable

import numpy as np
from mpi4py import MPI

import lwgrp

ROUNDS = 41
CALLS = 200

Group = lwgrp.Comm | MPI.Intracomm
RANK, SIZE = MPI.COMM_WORLD.rank, MPI.COMM_WORLD.size

# Each case makes CALLS calls, and returns whether the last result is right.
Case = Callable[[Group], bool]


def split_and_free(group: Group) -> bool:
    for _ in range(CALLS):
        made = group.Split(0, -RANK)
        rank = made.rank
        made.Free()
    return rank == SIZE - 1 - RANK


def allreduce_of(count: int) -> Case:
    def case(group: Group) -> bool:
        send, recv = np.ones(count), np.zeros(count)
        for _ in range(CALLS):
            group.Allreduce(send, recv, op=MPI.SUM)
        return bool((recv == SIZE).all())
    return case


def allreduce_in_place(group: Group) -> bool:
    values = np.array([float(RANK)])
    for _ in range(CALLS):
        group.Allreduce(MPI.IN_PLACE, [values, MPI.DOUBLE], MPI.MAX)
    return bool(values[0] == SIZE - 1)


def iallreduce(group: Group) -> bool:
    send, recv = np.ones(1), np.zeros(1)
    for _ in range(CALLS):
        group.Iallreduce(send, recv).Wait()
    return bool(recv[0] == SIZE)


def sendrecv(group: Group) -> bool:
    send, recv = np.ones(1), np.zeros(1)
    for _ in range(CALLS):
        group.Sendrecv(send, (RANK + 1) % SIZE, 0, recv, (RANK - 1) % SIZE)
    return bool(recv[0] == 1)


def bcast_objects(group: Group) -> bool:
    for turn in range(CALLS):
        settings = group.bcast({"rank": RANK}, turn % SIZE)
    return bool(settings == {"rank": (CALLS - 1) % SIZE})


def allgather_objects(group: Group) -> bool:
    for _ in range(CALLS):
        ranks = group.allgather(RANK)
    return ranks == list(range(SIZE))


def allreduce_objects(group: Group) -> bool:
    for _ in range(CALLS):
        total = group.allreduce(1)
    return bool(total == SIZE)


CASES: dict[str, Case] = {
    "Split and Free": split_and_free,
    "Allreduce, 8 B": allreduce_of(1),
    "Allreduce, 1 KiB": allreduce_of(128),
    "Allreduce in place, typed": allreduce_in_place,
    "Iallreduce and Wait, 8 B": iallreduce,
    "Sendrecv, 8 B": sendrecv,
    "bcast of a dict": bcast_objects,
    "allgather of an int": allgather_objects,
    "allreduce of an int": allreduce_objects,
}


def microseconds(case: Case, group: Group) -> float:
    MPI.COMM_WORLD.Barrier()
    start = MPI.Wtime()
    right = case(group)
    elapsed = MPI.Wtime() - start
    if not right:
        raise RuntimeError(f"{type(group).__module__} gave a wrong result")
    return float(MPI.COMM_WORLD.allreduce(elapsed, MPI.MAX)) / CALLS * 1e6


def main() -> None:
    ours = lwgrp.Comm(MPI.COMM_WORLD)
    if RANK == 0:
        print(f"{f'{SIZE} ranks, in us':28} {'lwgrp':>8} {'mpi4py':>8} {'ratio':>7}")
    for name, case in CASES.items():
        rounds = [(microseconds(case, ours), microseconds(case, MPI.COMM_WORLD))
                  for _ in range(ROUNDS)]
        mine, theirs = map(statistics.median, zip(*rounds))
        ratio = statistics.median(a / b for a, b in rounds)
        if RANK == 0:
            print(f"{name:28} {mine:8.2f} {theirs:8.2f} {ratio:7.2f}")


main()
