"""lwgrp.Comm: the upper-case methods of _core.Comm, and the lower-case ones for any object."""
from __future__ import annotations

import threading
from array import array
from functools import reduce
from itertools import accumulate
from typing import Any, Callable, Iterable, Mapping, NoReturn, Sequence, TypeVar

from mpi4py import MPI

from . import _core
from ._request import Request

T = TypeVar("T")
Self = TypeVar("Self", bound="Comm")
Operation = MPI.Op | Callable[[Any, Any], Any]
Parcels = Mapping[int, Any] | Iterable[tuple[int, Any]]

IRECV_BYTES = 32 << 10  # the same room as in mpi4py

# Held from the probe that sizes a buffer until its receive is posted, so that no other thread's
# recv() takes the message in between.
_matching = threading.RLock()


def _dumps(obj: object) -> bytes:
    return MPI.pickle.dumps(obj)


def _lengths(blocks: Iterable[bytes]) -> array[int]:
    return array("q", map(len, blocks))


def _room_for_lengths(count: int) -> array[int]:
    return array("q", [0]) * count


def _load_all(data: bytearray, lengths: Sequence[int]) -> list[Any]:
    view = memoryview(data)
    return [MPI.pickle.loads(view[end - length:end])
            for end, length in zip(accumulate(lengths), lengths)]


def _pairs(parcels: Parcels) -> Iterable[tuple[int, Any]]:
    return parcels.items() if isinstance(parcels, Mapping) else parcels


def _pickled(parcels: Parcels) -> list[tuple[int, bytes]]:
    return [(rank, _dumps(obj)) for rank, obj in _pairs(parcels)]


def _unpickled(parcels: list[tuple[int, bytearray]] | None) -> list[tuple[int, Any]]:
    return [(rank, MPI.pickle.loads(data)) for rank, data in parcels or ()]


class Comm(_core.Comm):
    """A group. Comm(communicator) makes a private one, which is collective and costly: do it once.

    The methods have mpi4py's names and arguments. The null group, Comm(), is false. Freeing a
    group is local, so it may be left to the garbage collector.
    """

    __module__ = "lwgrp"
    __slots__ = ("__weakref__",)

    def __bool__(self) -> bool:
        return self.size > 0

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

    # Collectives on objects. Each sends the lengths of the pickles, and then the pickles.

    def barrier(self) -> None:
        """The same as Barrier()."""
        self.Barrier()

    def bcast(self, obj: Any, root: int = 0) -> Any:
        """Return a copy of the root's object."""
        data: bytes | bytearray = _dumps(obj) if self.rank == root else b""
        length = _lengths([data])
        self.Bcast(length, root)
        if self.rank != root:
            data = bytearray(length[0])
        self.Bcast(data, root)
        return MPI.pickle.loads(data) if self else None

    def gather(self, sendobj: T, root: int = 0) -> list[T] | None:
        """Return all members' objects on the root, and None on the others."""
        mine = _dumps(sendobj)
        lengths = _room_for_lengths(self.size if self.rank == root else 0)
        self.Gather(_lengths([mine]), lengths, root)
        data = bytearray(sum(lengths))
        self.Gatherv(mine, [data, lengths], root)
        return _load_all(data, lengths) if self.rank == root else None

    def allgather(self, sendobj: T) -> list[T]:
        """Return all members' objects, in rank order."""
        return _load_all(*self._allgather_pickles(sendobj))

    def _allgather_pickles(self, sendobj: object) -> tuple[bytearray, array[int]]:
        mine = _dumps(sendobj)
        lengths = _room_for_lengths(self.size)
        self.Allgather(_lengths([mine]), lengths)
        data = bytearray(sum(lengths))
        self.Allgatherv(mine, [data, lengths])
        return data, lengths

    def _pickle_for_each(self, method: str, sendobj: Iterable[Any] | None) -> list[bytes]:
        blocks = [_dumps(obj) for obj in ([None] * self.size if sendobj is None else sendobj)]
        if self and len(blocks) != self.size:
            raise ValueError(f"{method}: there are {len(blocks)} objects, but the group has "
                             f"{self.size} members")
        return blocks

    def scatter(self, sendobj: Iterable[Any] | None, root: int = 0) -> Any:
        """Return object r of the root's on rank r."""
        blocks = self._pickle_for_each("scatter", sendobj) if self.rank == root else []
        lengths, length = _lengths(blocks), _room_for_lengths(1)
        self.Scatter(lengths, length, root)
        data = bytearray(length[0])
        self.Scatterv([b"".join(blocks), lengths], data, root)
        return MPI.pickle.loads(data) if self else None

    def alltoall(self, sendobj: Iterable[Any] | None) -> list[Any]:
        """Return object r of every member on rank r."""
        blocks = self._pickle_for_each("alltoall", sendobj)
        sent, lengths = _lengths(blocks), _room_for_lengths(self.size)
        self.Alltoall(sent, lengths)
        data = bytearray(sum(lengths))
        self.Alltoallv([b"".join(blocks), sent], [data, lengths])
        return _load_all(data, lengths)

    def reduce(self, sendobj: Any, op: Operation = MPI.SUM, root: int = 0) -> Any:
        """Gather the objects, and fold them in rank order on the root. The others get None."""
        objects = self.gather(sendobj, root)
        return reduce(op, objects) if objects else None

    def _fold_first(self, count: int, sendobj: Any, op: Operation) -> Any:
        data, lengths = self._allgather_pickles(sendobj)
        return reduce(op, _load_all(data, lengths[:count])) if count > 0 else None

    def allreduce(self, sendobj: Any, op: Operation = MPI.SUM) -> Any:
        """Gather the objects on all members, and fold them in rank order."""
        return self._fold_first(self.size, sendobj, op)

    def scan(self, sendobj: Any, op: Operation = MPI.SUM) -> Any:
        """Return on rank r the fold of the objects of ranks 0 to r."""
        return self._fold_first(self.rank + 1, sendobj, op)

    def exscan(self, sendobj: Any, op: Operation = MPI.SUM) -> Any:
        """Return on rank r the fold of the objects of ranks 0 to r - 1, and None on rank 0."""
        return self._fold_first(self.rank, sendobj, op)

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
        self.Send(_dumps(obj), dest, tag)

    def ssend(self, obj: Any, dest: int, tag: int = 0) -> None:
        """Send an object, and return only when a receive has matched it."""
        self.Ssend(_dumps(obj), dest, tag)

    def isend(self, obj: Any, dest: int, tag: int = 0) -> Request:
        """Start send()."""
        return self.Isend(_dumps(obj), dest, tag)

    def issend(self, obj: Any, dest: int, tag: int = 0) -> Request:
        """Start ssend()."""
        return self.Issend(_dumps(obj), dest, tag)

    def irecv(self, buf: Any = None, source: int = MPI.ANY_SOURCE,
              tag: int = MPI.ANY_TAG) -> Request:
        """Start receiving an object. The request's wait() returns it.

        `buf` is room for its pickle: a buffer, or a number of bytes. The default is 32 KiB.
        """
        if buf is None or isinstance(buf, int):
            buf = bytearray(IRECV_BYTES if buf is None else buf)

        def decode(finished: Request) -> Any:
            status = MPI.Status()
            finished._fill_status(status)
            length = 0 if status.Is_cancelled() else status.Get_elements(MPI.BYTE)
            return MPI.pickle.loads(memoryview(buf).cast("B")[:length]) if length else None

        request = self.Irecv([buf, MPI.BYTE], source, tag)
        request._decode = decode
        return request

    def recv(self, buf: Any = None, source: int = MPI.ANY_SOURCE, tag: int = MPI.ANY_TAG,
             status: MPI.Status | None = None) -> Any:
        """Receive an object of any size. `buf` is there for mpi4py's order, and is ignored."""
        found = MPI.Status()
        while True:
            with _matching:
                if self.Iprobe(source, tag, found):
                    request = self.irecv(found.Get_elements(MPI.BYTE), found.Get_source(),
                                         found.Get_tag())
                    break
            self.Probe(source, tag)
        return request.wait(status)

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
