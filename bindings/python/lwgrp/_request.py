"""Pending operations, with the methods of mpi4py's Request."""
from __future__ import annotations

import atexit
from typing import Any, Callable, Literal, Sequence, Union

from mpi4py import MPI

from . import _core
from ._error import Error

Requests = Sequence[Union["Request", MPI.Request]]  # an MPI.Request must be null
Statuses = Sequence[MPI.Status] | None


def _ours(request: Request | MPI.Request) -> Request:
    return request if isinstance(request, Request) else Request()


def _extend(statuses: Sequence[MPI.Status], length: int) -> None:
    """Only a list grows. Any other sequence gets as many statuses as it has room for."""
    if isinstance(statuses, list):
        statuses.extend(MPI.Status() for _ in range(length - len(statuses)))


def _fill(statuses: Statuses, requests: Requests) -> None:
    if statuses is not None:
        _extend(statuses, len(requests))
        for request, status in zip(requests, statuses):
            _ours(request)._fill_status(status)


def _some(indices: list[int] | None, requests: Requests,
          statuses: Statuses) -> list[int] | None:
    _fill(statuses, [requests[i] for i in indices or ()])
    return indices


def _one(index: int, requests: Requests, status: MPI.Status | None) -> int:
    if status is not None:
        (Request() if index == MPI.UNDEFINED else _ours(requests[index]))._fill_status(status)
    return index


def _results(indices: list[int] | None,
             requests: Requests) -> tuple[list[int] | None, list[Any] | None]:
    return indices, None if indices is None else [_ours(requests[i])._result() for i in indices]


class Request(_core.Request):
    """A pending operation. It keeps its buffers alive, even if the Request itself is dropped.

    Request() is the null request, and Request(r) takes over an MPI.Request. A request is true
    until it has been completed. The lower-case methods also return what the operation made.
    """

    __module__ = "lwgrp"
    __slots__ = ("_decode", "__weakref__")
    _decode: Callable[[Request], Any] | None  # set by the lower-case methods of Comm

    def __eq__(self, other: object) -> bool:
        """A request equals itself. A null or completed one also equals MPI.REQUEST_NULL."""
        if isinstance(other, MPI.Request):
            return not other and not self
        return super().__eq__(other)

    # MPI.Request has no hash, so all hashable objects that are equal are the same object.
    __hash__ = object.__hash__

    def _result(self) -> Any:
        decode, self._decode = getattr(self, "_decode", None), None
        return decode(self) if decode else self._take_parcels()

    @classmethod
    def Startall(cls, requests: Sequence[Request]) -> None:
        """Start the persistent requests, in order."""
        for request in requests:
            request.Start()

    @classmethod
    def Waitall(cls, requests: Requests, statuses: Statuses = None) -> Literal[True]:
        """Wait for all the operations."""
        try:
            _core.waitall(requests)
        except Error:
            _fill(statuses, requests)
            raise
        _fill(statuses, requests)
        return True

    @classmethod
    def Testall(cls, requests: Requests, statuses: Statuses = None) -> bool:
        """Complete all the operations if all have finished, and otherwise none."""
        finished = bool(_core.testall(requests))
        _fill(statuses if finished else None, requests)
        return finished

    @classmethod
    def Waitany(cls, requests: Requests, status: MPI.Status | None = None) -> int:
        """Wait for one operation, and return its place, or MPI.UNDEFINED if all are null."""
        return _one(_core.waitany(requests), requests, status)

    @classmethod
    def Testany(cls, requests: Requests,
                status: MPI.Status | None = None) -> tuple[int, bool]:
        """Complete one operation if any has finished. Return its place, and a flag."""
        index, flag = _core.testany(requests)
        return _one(index, requests, status if flag else None), flag

    @classmethod
    def Waitsome(cls, requests: Requests, statuses: Statuses = None) -> list[int] | None:
        """Wait for at least one. Return the places of those completed, or None if all are null."""
        return _some(_core.waitsome(requests), requests, statuses)

    @classmethod
    def Testsome(cls, requests: Requests, statuses: Statuses = None) -> list[int] | None:
        """Complete those that have finished. Return their places, or None if all are null."""
        return _some(_core.testsome(requests), requests, statuses)

    def wait(self, status: MPI.Status | None = None) -> Any:
        """Wait(), and return the result."""
        self.Wait(status)
        return self._result()

    def test(self, status: MPI.Status | None = None) -> tuple[bool, Any]:
        """Test(), and return the flag and the result."""
        return (True, self._result()) if self.Test(status) else (False, None)

    def get_status(self, status: MPI.Status | None = None) -> bool:
        """The same as Get_status()."""
        return self.Get_status(status)

    def Free(self) -> None:
        """Let a send or a receive go on with nobody to complete it. The request becomes null."""
        super().Free()
        self._decode = None

    def free(self) -> None:
        """Free(), unless the request is null."""
        if self:
            self.Free()

    def cancel(self) -> None:
        """The same as Cancel()."""
        self.Cancel()

    @classmethod
    def waitall(cls, requests: Requests, statuses: Statuses = None) -> list[Any]:
        """Waitall(), and return the results."""
        cls.Waitall(requests, statuses)
        return [r._result() if isinstance(r, Request) else None for r in requests]

    @classmethod
    def testall(cls, requests: Requests,
                statuses: Statuses = None) -> tuple[bool, list[Any] | None]:
        """Testall(), and return the flag and the results."""
        if cls.Testall(requests, statuses):
            return True, [_ours(request)._result() for request in requests]
        return False, None

    @classmethod
    def waitany(cls, requests: Requests,
                status: MPI.Status | None = None) -> tuple[int, Any]:
        """Waitany(), and return the place and the result."""
        index = cls.Waitany(requests, status)
        return index, None if index == MPI.UNDEFINED else _ours(requests[index])._result()

    @classmethod
    def testany(cls, requests: Requests,
                status: MPI.Status | None = None) -> tuple[int, bool, Any]:
        """Testany(), and return the place, the flag and the result."""
        index, flag = cls.Testany(requests, status)
        return index, flag, None if index == MPI.UNDEFINED else _ours(requests[index])._result()

    @classmethod
    def waitsome(cls, requests: Requests,
                 statuses: Statuses = None) -> tuple[list[int] | None, list[Any] | None]:
        """Waitsome(), and return the places and the results."""
        return _results(cls.Waitsome(requests, statuses), requests)

    @classmethod
    def testsome(cls, requests: Requests,
                 statuses: Statuses = None) -> tuple[list[int] | None, list[Any] | None]:
        """Testsome(), and return the places and the results."""
        return _results(cls.Testsome(requests, statuses), requests)


_core.set_request_class(Request)
atexit.register(_core.before_exit)


def expect_pickle(request: Request, buf: Any) -> Request:
    """Make the result of a receive into `buf` the object whose pickle it gets."""
    def decode(finished: Request) -> Any:
        length = finished._received_bytes()
        return MPI.pickle.loads(memoryview(buf).cast("B")[:length]) if length else None

    request._decode = decode
    return request


def wait_mpi(requests: Sequence[MPI.Request], statuses: Statuses = None) -> None:
    """MPI.Request.Waitall(), with lwgrp's pending operations advancing meanwhile."""
    if statuses is not None:
        _extend(statuses, len(requests))
    for i, request in enumerate(requests):
        _core.wait_mpi(request, statuses[i] if statuses and i < len(statuses) else None)
