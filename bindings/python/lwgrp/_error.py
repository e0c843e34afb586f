"""The exception for an error that the library returns."""
from __future__ import annotations

from mpi4py import MPI


class Error(MPI.Exception):
    """An MPI.Exception whose message names the call, the argument and its value."""

    __module__ = "lwgrp"

    def __new__(cls, error_class: int, message: str) -> Error:
        return super().__new__(cls, error_class)

    def __init__(self, error_class: int, message: str) -> None:
        super().__init__(error_class)
        self._message = message

    def __str__(self) -> str:
        return self._message

    def __repr__(self) -> str:
        return f"lwgrp.Error({self.Get_error_class()}, {self._message!r})"

    def __reduce__(self) -> tuple[type[Error], tuple[int, str]]:
        return type(self), (self.Get_error_class(), self._message)

    def Get_error_string(self) -> str:
        return self._message

    @property
    def error_string(self) -> str:  # type: ignore[override]
        return self._message
