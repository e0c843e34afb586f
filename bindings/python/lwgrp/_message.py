"""What a matched probe finds, with the methods of mpi4py's Message."""
from __future__ import annotations

from typing import Any, NoReturn, TypeVar

from mpi4py import MPI

from . import _core
from ._request import Request, expect_pickle

Self = TypeVar("Self", bound="Message")

_loads = MPI.pickle.loads


class Message(_core.Message):
    """A message that a matched probe has found. No other probe or receive can take it.

    It must be received. It is true until then, and Message() is the null message.
    """

    __module__ = "lwgrp"
    __slots__ = ("__weakref__",)

    def __eq__(self, other: object) -> bool:
        """A message equals itself. It may also equal MPI.MESSAGE_NULL or MPI.MESSAGE_NO_PROC."""
        if isinstance(other, MPI.Message):
            return self._is_no_proc if other == MPI.MESSAGE_NO_PROC else not other and not self
        return super().__eq__(other)

    # MPI.Message has no hash, so all hashable objects that are equal are the same object.
    __hash__ = object.__hash__

    def __reduce__(self) -> NoReturn:
        raise TypeError("a lwgrp.Message cannot be copied or pickled, since it is received once")

    @classmethod
    def Probe(cls: type[Self], comm: _core.Comm, source: int = MPI.ANY_SOURCE,
              tag: int = MPI.ANY_TAG, status: MPI.Status | None = None) -> Self:
        """The same as comm.Mprobe()."""
        return _core.Comm._mprobe(comm, cls(), source, tag, status)

    @classmethod
    def Iprobe(cls: type[Self], comm: _core.Comm, source: int = MPI.ANY_SOURCE,
               tag: int = MPI.ANY_TAG, status: MPI.Status | None = None) -> Self | None:
        """The same as comm.Improbe()."""
        return _core.Comm._improbe(comm, cls(), source, tag, status)

    probe = Probe
    iprobe = Iprobe

    def recv(self, status: MPI.Status | None = None) -> Any:
        """Receive the message as an object."""
        pickle = bytearray(self._bytes)
        self.Recv(pickle, status)
        return _loads(pickle) if pickle else None

    def irecv(self) -> Request:
        """Start recv(). The request's wait() returns the object."""
        pickle = bytearray(self._bytes)
        return expect_pickle(self.Irecv(pickle), pickle)
