"""Read lwgrp-bench's CSV, and reduce repeated runs to one result for each case."""

import argparse
import csv
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

SCANS = {"scan", "exscan", "double_exscan"}
COLLECTIVES = SCANS | {"barrier", "bcast", "reduce", "allreduce", "reduce_scatter_block",
                       "reduce_scatter", "gather", "gatherv", "scatter", "scatterv", "allgather",
                       "allgatherv", "alltoall", "alltoallv", "alltoallw"}
CONSTRUCTORS = {"split", "split_bin", "ring_split_bin", "rank_str", "dup", "range", "create",
                "split_allreduce"}
MESSAGES = {"pingpong", "exchange"}
PATTERNS = {"pingpong_wildcards", "pingpong_probe", "halo_waitall", "halo_waitany", "halo_testall",
            "halo_persistent", "exchange_vector"}
HOLES = {"bcast_vector", "alltoallw_subarrays"}
PENDING = {"many_pending", "beside_receives", "beside_sends", "beside_bcasts"}
NONBLOCKING = "iallreduce"
SELECTORS = {"mpich", "ompi", "mvapich2", "impi"}
BETTER_SELECTOR = "best selector"
SINGLE, BACK_TO_BACK = "single", "back-to-back"
LONGEST_SHORT = 16 << 10  # lwgrp-bench times longer calls only singly
CHOICES = {"clock": ("real", "simulated"),
           "group": ("whole", "split", "apart", "permuted", "indexed"),
           "timing": (SINGLE, BACK_TO_BACK)}

Key = TypeVar("Key")


class Case(NamedTuple):
    clock: str
    mpi: str
    ranks: int
    group: str
    call: str
    algorithm: str
    bytes: int
    timing: str
    placement: str  # empty for one rank a node, and on a real machine
    root: int


@dataclass(frozen=True)
class Result:
    case: Case
    lwgrp_us: float
    peer_us: float | None
    messages: int
    sent_bytes: int
    scratch_bytes: int
    kept_bytes: int

    @property
    def ratio(self) -> float:
        """lwgrp's time over the peer's; NaN where there is none."""
        return self.lwgrp_us / self.peer_us if self.peer_us else math.nan

    @property
    def makes_group(self) -> bool:
        return self.case.call in CONSTRUCTORS or self.case.call.startswith("live_")

    @property
    def is_collective(self) -> bool:
        """Whether this is a blocking collective, whose peer is MPI's."""
        return self.case.call in COLLECTIVES


USAGE_COLUMNS = ("messages", "sent_bytes", "scratch_bytes", "kept_bytes")
COLUMNS = (*Case._fields, "lwgrp_us", "peer_us", *USAGE_COLUMNS)


class BadResults(Exception):
    """A file that cannot be used, and why."""


def parse_row(row: dict[str, str]) -> Result:
    def word(column: str) -> str:
        choices = CHOICES.get(column)
        if not row[column] or (choices and row[column] not in choices):
            expected = " or ".join(choices or ["a name"])
            raise ValueError(f"{column} is '{row[column]}', not {expected}")
        return row[column]

    def number(column: str) -> float:
        try:
            value = float(row[column])
        except ValueError:
            value = math.nan
        if not 0 <= value < math.inf:
            raise ValueError(f"{column} is '{row[column]}', not a plain number such as 1234.5")
        return value

    def whole(column: str) -> int:
        if not number(column).is_integer():
            raise ValueError(f"{column} is '{row[column]}', not a whole number")
        return int(number(column))

    case = Case(word("clock"), word("mpi"), whole("ranks"), word("group"), word("call"),
                word("algorithm"), whole("bytes"), word("timing"), row["placement"], whole("root"))
    peer_us = number("peer_us") if row["peer_us"] else None
    return Result(case, number("lwgrp_us"), peer_us, *map(whole, USAGE_COLUMNS))


def parse_rows(rows: Iterable[list[str]]) -> Iterator[Result]:
    """A heading may come again, as it does when runs are appended to one file."""
    heading: list[str] = []
    for row in rows:
        cells = [cell.strip() for cell in row]
        names = [cell.lower() for cell in cells]
        if not any(cells):
            continue
        if not heading or set(COLUMNS) <= set(names):
            if missing := [column for column in COLUMNS if column not in names]:
                raise ValueError(f"the heading lacks '{missing[0]}'; the file must be "
                                 "comma-separated, as from lwgrp-bench --csv")
            heading = names
        elif len(cells) != len(heading):
            raise ValueError(f"there are {len(cells)} fields, but the heading has {len(heading)}")
        else:
            yield parse_row(dict(zip(heading, cells)))


def read_file(path: Path) -> list[Result]:
    try:
        reader = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    except OSError as error:
        raise BadResults(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadResults(f"{path}: this is not UTF-8 text") from error
    try:
        results = list(parse_rows(reader))
    except (ValueError, csv.Error) as error:
        raise BadResults(f"{path}, line {reader.line_num}: {error}") from error
    if not results:
        raise BadResults(f"{path}: there are no results in it")
    return results


def grouped(results: Iterable[Result], key: Callable[[Case], Key]) -> dict[Key, list[Result]]:
    groups: dict[Key, list[Result]] = defaultdict(list)
    for result in results:
        groups[key(result.case)].append(result)
    return dict(groups)


def median_run(runs: list[Result]) -> Result:
    """The run with the median ratio, so that both of its times come from one run."""
    with_peer = [run for run in runs if run.peer_us]
    ordered = sorted(with_peer or runs, key=lambda run: run.ratio if with_peer else run.lwgrp_us)
    return ordered[len(ordered) // 2]


def against_better_selector(case: Case) -> Case:
    simulated = case.clock == "simulated" and case.mpi in SELECTORS
    return case._replace(mpi=BETTER_SELECTOR) if simulated else case


def combine(runs: Iterable[Result]) -> list[Result]:
    """One result a case: the median run, against whichever simulated selector was fastest."""
    medians = map(median_run, grouped(runs, lambda case: case).values())
    return [replace(min(rivals, key=lambda result: result.peer_us or math.inf), case=case)
            for case, rivals in grouped(medians, against_better_selector).items()]


def read_results(parser: argparse.ArgumentParser, paths: Iterable[Path]) -> list[Result]:
    """Read and combine the files, or end the program with the reason."""
    try:
        return combine(run for path in paths for run in read_file(path))
    except BadResults as error:
        parser.exit(2, f"{parser.prog}: {error}\n")


def load(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[Result]]:
    """Parse a command line that ends in CSV files, and read them."""
    parser.add_argument("files", metavar="CSV", nargs="+", type=Path,
                        help="from lwgrp-bench --csv, such as build/figures/*.csv")
    arguments = parser.parse_args()
    return arguments, read_results(parser, arguments.files)


def matching(results: Iterable[Result], **wanted: str | int) -> list[Result]:
    """The results whose case has the given values."""
    return [result for result in results
            if all(getattr(result.case, field) == value for field, value in wanted.items())]


def compared_collectives(results: Iterable[Result]) -> list[Result]:
    """The collectives of the whole job, as a user gets them, that ran beside a peer."""
    return [result for result in matching(results, group="whole", algorithm="auto")
            if result.is_collective and result.ratio > 0]


def by_timing(results: list[Result]) -> dict[str, list[Result]]:
    """For each timing that was measured, its short cases together with all the long ones."""
    long = [r for r in results if r.case.bytes > LONGEST_SHORT]
    short = grouped((r for r in results if r.case.bytes <= LONGEST_SHORT), lambda case: case.timing)
    if not short:
        return {SINGLE: long} if long else {}
    return {timing: short[timing] + long for timing in CHOICES["timing"] if timing in short}
