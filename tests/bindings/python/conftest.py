"""Every rank runs every test. Rank r's data is a formula of r, and so is each expected value."""
import sys

import pytest
from mpi4py import MPI

import lwgrp


@pytest.fixture(scope="session")
def root():
    with lwgrp.Comm(MPI.COMM_WORLD) as group:
        yield group


@pytest.fixture
def world(root):
    """A group of its own for each test, so that no test meets another's messages."""
    with root.Dup() as group:
        yield group


def pytest_runtest_logreport(report):
    """The other ranks may be waiting for this one."""
    if report.failed:
        print(f"rank {MPI.COMM_WORLD.rank}: {report.nodeid}\n{report.longreprtext}",
              file=sys.__stderr__, flush=True)
        MPI.COMM_WORLD.Abort(1)
