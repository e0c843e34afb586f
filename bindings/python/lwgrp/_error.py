"""The exception for an error that the library returns."""
from __future__ import annotations

from typing import Any

from mpi4py import MPI


class Error(MPI.Exception):
    """An MPI.Exception whose message names the call, the argument and its value."""

    __module__ = "lwgrp"
    error_string: str = ""  # _core sets it

    def __str__(self) -> str:
        return self.error_string

    def __repr__(self) -> str:
        return f"<lwgrp.Error of class {self.Get_error_class()}: {self}>"

    def __reduce__(self) -> tuple[type[Error], tuple[int], dict[str, Any]]:
        return type(self), (self.Get_error_code(),), vars(self)

    def Get_error_string(self) -> str:
        return self.error_string
