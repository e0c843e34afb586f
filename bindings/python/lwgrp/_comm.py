"""lwgrp.Comm: the upper-case methods of _core.Comm, and the lower-case ones for any object."""
from __future__ import annotations

from functools import reduce
from itertools import accumulate, islice
from numbers import Integral
from typing import Any, Callable, Iterable, Iterator, Mapping, NoReturn, Sequence, TypeVar

import mpi4py
from mpi4py import MPI

from . import _core
from ._message import Message
from ._request import Request, expect_pickle

T = TypeVar("T")
Self = TypeVar("Self", bound="Comm")
Operation = MPI.Op | Callable[[Any, Any], Any]
Parcels = Mapping[int, Any] | Iterable[tuple[int, Any]]

IRECV_BYTES: int = getattr(mpi4py.rc, "irecv_bufsz", 32 << 10)  # the same room as in mpi4py

_dumps = MPI.pickle.dumps
_loads = MPI.pickle.loads
_PROC_NULL = MPI.PROC_NULL


class _Failure(str):
    """What the other members get in place of a result, if the fold on rank 0 raises."""


def _only(pickles: Sequence[bytes | memoryview]) -> Any:
    """The one object that a member gets. In the null group it gets none."""
    return _loads(pickles[0]) if pickles else None


def _pairs(parcels: Parcels) -> Iterable[tuple[int, Any]]:
    return parcels.items() if isinstance(parcels, Mapping) else parcels


def _pickled(parcels: Parcels) -> list[tuple[int, bytes]]:
    return [(rank, _dumps(obj)) for rank, obj in _pairs(parcels)]


def _unpickled(parcels: list[tuple[int, bytearray]] | None) -> list[tuple[int, Any]]:
    return [(rank, _loads(data)) for rank, data in parcels or ()]


def _place_by_mpi(group: Comm, split_type: int, key: int, info: MPI.Info) -> tuple[int, int]:
    """The colour and key of a split that has the same result as MPI_Comm_split_type."""
    if not group:
        return MPI.UNDEFINED, 0
    whole = group.To_mpicomm()
    try:
        part = whole.Split_type(split_type, key, info)
    finally:
        whole.Free()
    if not part:
        return MPI.UNDEFINED, 0
    place = part.bcast(group.rank), part.rank
    part.Free()
    return place


class Comm(_core.Comm):
    """A group. Comm(communicator) makes a private one, which is collective and costly: do it once.

    The methods have mpi4py's names and arguments. The null group, Comm(), is false. Freeing a
    group is local, so it may be left to the garbage collector.
    """

    __module__ = "lwgrp"
    __slots__ = ("__weakref__",)

    def __bool__(self) -> bool:
        return self.size > 0

    def __eq__(self, other: object) -> bool:
        """A group equals itself. A null or freed one also equals MPI.COMM_NULL."""
        if isinstance(other, MPI.Comm):
            return not other and not self
        return super().__eq__(other)

    # MPI.Comm has no hash, so all hashable objects that are equal are the same object.
    __hash__ = object.__hash__

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.Free()

    def __copy__(self: Self) -> Self:
        return self.Copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a lwgrp.Comm cannot be pickled, since it belongs to this process")

    def Get_rank(self) -> int:
        """The caller's rank, or -1 in the null group."""
        return self.rank

    def Get_size(self) -> int:
        """The number of members, or 0 in the null group."""
        return self.size

    def Is_inter(self) -> bool:
        """False, since no group is an intercommunicator."""
        return False

    def Is_intra(self) -> bool:
        """True, since every group is like an intracommunicator."""
        return True

    @property
    def is_inter(self) -> bool:
        """The same as Is_inter()."""
        return self.Is_inter()

    @property
    def is_intra(self) -> bool:
        """The same as Is_intra()."""
        return self.Is_intra()

    def Clone(self: Self) -> Self:
        """The same as Dup()."""
        return self.Dup()

    def Split_type(self: Self, split_type: int, key: int = 0,
                   info: MPI.Info = MPI.INFO_NULL) -> Self:
        """Split by host for MPI.COMM_TYPE_SHARED. MPI.UNDEFINED gives the null group.

        Any other type is passed to the MPI library, which costs two communicators for a moment.
        """
        # Every member starts with one Split_str(), since one that opts out does not know the type.
        if split_type == MPI.UNDEFINED:
            return self.Split_str(None, key)
        if split_type == MPI.COMM_TYPE_SHARED:
            return self.Split_str(MPI.Get_processor_name(), key)
        with self.Split_str("") as members:
            return members.Split(*_place_by_mpi(members, split_type, key, info))

    def free(self) -> None:
        """The same as Free()."""
        self.Free()

    def Sparse_alltoall(self, parcels: Parcels) -> list[tuple[int, bytearray]]:
        """Send buffers to ranks that do not know who will send to them.

        `parcels` is a dict or a list of pairs. Returns (sender, bytes) pairs, sorted by sender.
        """
        return self._sparse_alltoall(_pairs(parcels))

    def Isparse_alltoall(self, parcels: Parcels) -> Request:
        """Start Sparse_alltoall(). The request's wait() returns the result."""
        return self._isparse_alltoall(_pairs(parcels))

    def Mprobe(self, source: int = MPI.ANY_SOURCE, tag: int = MPI.ANY_TAG,
               status: MPI.Status | None = None) -> Message:
        """Wait for a message, and keep it from all other probes and receives."""
        return self._mprobe(Message(), source, tag, status)

    def Improbe(self, source: int = MPI.ANY_SOURCE, tag: int = MPI.ANY_TAG,
                status: MPI.Status | None = None) -> Message | None:
        """Do what Mprobe() does if there is such a message, and otherwise return None."""
        return self._improbe(Message(), source, tag, status)

    # Collectives on objects

    def barrier(self) -> None:
        """The same as Barrier()."""
        self.Barrier()

    def bcast(self, obj: Any, root: int = 0) -> Any:
        """Return a copy of the root's object."""
        sent = [_dumps(obj)] if self.rank == root >= 0 else []
        return _only(self._bcast(sent, root) or sent)

    def gather(self, sendobj: T, root: int = 0) -> list[T] | None:
        """Return all members' objects on the root, and None on the others."""
        return list(map(_loads, self._gather([_dumps(sendobj)], root))) or None

    def allgather(self, sendobj: T) -> list[T]:
        """Return all members' objects, in rank order."""
        return list(map(_loads, self._allgather([_dumps(sendobj)])))

    def _pickle_for_each(self, sendobj: Iterable[Any] | None) -> list[bytes]:
        return list(map(_dumps, [None] * self.size if sendobj is None else sendobj))

    def scatter(self, sendobj: Iterable[Any] | None, root: int = 0) -> Any:
        """Return object r of the root's on rank r."""
        sent = self._pickle_for_each(sendobj) if self.rank == root else []
        return _only(self._scatter(sent, root))

    def alltoall(self, sendobj: Iterable[Any] | None) -> list[Any]:
        """Return object r of every member on rank r."""
        return list(map(_loads, self._alltoall(self._pickle_for_each(sendobj))))

    def reduce(self, sendobj: Any, op: Operation = MPI.SUM, root: int = 0) -> Any:
        """Gather the objects, and fold them in rank order on the root. The others get None."""
        pickles = self._gather([_dumps(sendobj)], root)
        return reduce(op, map(_loads, pickles)) if pickles else None

    def _fold_on_rank_0(self, sendobj: Any, fold: Callable[[Iterator[Any]], Iterable[Any]],
                        hand_out: Callable[[list[bytes], int], list[memoryview]],
                        results: int) -> Any:
        pickles = self._gather([_dumps(sendobj)], 0)
        try:
            sent = list(map(_dumps, fold(map(_loads, pickles)))) if pickles else []
        except Exception as error:
            hand_out([_dumps(_Failure(repr(error)))] * results, 0)
            raise
        result = _only(hand_out(sent, 0) or sent)
        if isinstance(result, _Failure):
            raise RuntimeError(f"folding the members' objects failed on rank 0 with {result}")
        return result

    def allreduce(self, sendobj: Any, op: Operation = MPI.SUM) -> Any:
        """Return on all members the fold of their objects, in rank order."""
        return self._fold_on_rank_0(sendobj, lambda objects: [reduce(op, objects)], self._bcast, 1)

    def scan(self, sendobj: Any, op: Operation = MPI.SUM) -> Any:
        """Return on rank r the fold of the objects of ranks 0 to r."""
        return self._fold_on_rank_0(sendobj, lambda objects: accumulate(objects, op),
                                    self._scatter, self.size)

    def exscan(self, sendobj: Any, op: Operation = MPI.SUM) -> Any:
        """Return on rank r the fold of the objects of ranks 0 to r - 1, and None on rank 0."""
        def prefixes(objects: Iterator[Any]) -> Iterator[Any]:
            yield None
            yield from islice(accumulate(objects, op), self.size - 1)

        return self._fold_on_rank_0(sendobj, prefixes, self._scatter, self.size)

    def sparse_alltoall(self, parcels: Parcels) -> list[tuple[int, Any]]:
        """Sparse_alltoall() for any objects."""
        return _unpickled(self._sparse_alltoall(_pickled(parcels)))

    def isparse_alltoall(self, parcels: Parcels) -> Request:
        """Start sparse_alltoall(). The request's wait() returns the result."""
        request = self._isparse_alltoall(_pickled(parcels))
        request._decode = lambda finished: _unpickled(finished._take_parcels())
        return request

    # Messages of objects

    def send(self, obj: Any, dest: int, tag: int = 0) -> None:
        """Send an object."""
        self.Send(None if dest == _PROC_NULL else _dumps(obj), dest, tag)

    def ssend(self, obj: Any, dest: int, tag: int = 0) -> None:
        """Send an object, and return only when a receive has matched it."""
        self.Ssend(None if dest == _PROC_NULL else _dumps(obj), dest, tag)

    def isend(self, obj: Any, dest: int, tag: int = 0) -> Request:
        """Start send()."""
        return self.Isend(None if dest == _PROC_NULL else _dumps(obj), dest, tag)

    def issend(self, obj: Any, dest: int, tag: int = 0) -> Request:
        """Start ssend()."""
        return self.Issend(None if dest == _PROC_NULL else _dumps(obj), dest, tag)

    def irecv(self, buf: Any = None, source: int = MPI.ANY_SOURCE,
              tag: int = MPI.ANY_TAG) -> Request:
        """Start receiving an object. The request's wait() returns it.

        `buf` is room for its pickle: a buffer, or a number of bytes. The default is 32 KiB.
        """
        if buf is None or isinstance(buf, (int, Integral)):
            buf = bytearray(IRECV_BYTES if buf is None else int(buf))
        return expect_pickle(self.Irecv([buf, MPI.BYTE], source, tag), buf)

    def recv(self, buf: Any = None, source: int = MPI.ANY_SOURCE, tag: int = MPI.ANY_TAG,
             status: MPI.Status | None = None) -> Any:
        """Receive an object of any size. `buf` is there for mpi4py's order, and is ignored."""
        return self._mprobe(Message(), source, tag, None).recv(status)

    def sendrecv(self, sendobj: Any, dest: int, sendtag: int = 0, recvbuf: Any = None,
                 source: int = MPI.ANY_SOURCE, recvtag: int = MPI.ANY_TAG,
                 status: MPI.Status | None = None) -> Any:
        """Send one object and receive another, at the same time."""
        sending = self.isend(sendobj, dest, sendtag)
        received = self.recv(recvbuf, source, recvtag, status)
        sending.Wait()
        return received

    def probe(self, source: int = MPI.ANY_SOURCE, tag: int = MPI.ANY_TAG,
              status: MPI.Status | None = None) -> bool:
        """The same as Probe()."""
        return self.Probe(source, tag, status)

    def iprobe(self, source: int = MPI.ANY_SOURCE, tag: int = MPI.ANY_TAG,
               status: MPI.Status | None = None) -> bool:
        """The same as Iprobe()."""
        return self.Iprobe(source, tag, status)

    mprobe = Mprobe
    improbe = Improbe
