"""The routes of the collectives, each in its blocking, non-blocking and persistent form."""

import re
from typing import Dict, List, Optional

from .header import Function
from .routes import MEET, TURN, Route

EQUAL_SEND = "send.buf send.count send.type"
EQUAL_RECV = "recv.buf recv.count recv.type"
VARIED_SEND = "send.buf send.counts send.displs send.type"
VARIED_RECV = "recv.buf recv.counts recv.displs recv.type"
TYPED = "send.buf send.counts send.displs send.types recv.buf recv.counts recv.displs recv.types"
REDUCTION = f"send.buf {EQUAL_RECV} op"

# The kind in collective/collective.h, and then the field that each argument fills.
COLLECTIVES: Dict[str, str] = {
    "barrier": "barrier",
    "bcast": f"bcast {EQUAL_RECV} root",
    "reduce": f"reduce {REDUCTION} root",
    "allreduce": f"allreduce {REDUCTION}",
    "scan": f"scan {REDUCTION}",
    "exscan": f"exscan {REDUCTION}",
    "reduce_scatter_block": f"reduce_scatter_block {REDUCTION}",
    "reduce_scatter": "reduce_scatter send.buf recv.buf recv.counts recv.type op",
    "gather": f"gather {EQUAL_SEND} {EQUAL_RECV} root",
    "gatherv": f"gather {EQUAL_SEND} {VARIED_RECV} root",
    "scatter": f"scatter {EQUAL_SEND} {EQUAL_RECV} root",
    "scatterv": f"scatter {VARIED_SEND} {EQUAL_RECV} root",
    "allgather": f"allgather {EQUAL_SEND} {EQUAL_RECV}",
    "allgatherv": f"allgather {EQUAL_SEND} {VARIED_RECV}",
    "alltoall": f"alltoall {EQUAL_SEND} {EQUAL_RECV}",
    "alltoallv": f"alltoall {VARIED_SEND} {VARIED_RECV}",
    "alltoallw": f"alltoall {TYPED}",
    "neighbor_allgather": f"neighbor_allgather {EQUAL_SEND} {EQUAL_RECV}",
    "neighbor_allgatherv": f"neighbor_allgather {EQUAL_SEND} {VARIED_RECV}",
    "neighbor_alltoall": f"neighbor_alltoall {EQUAL_SEND} {EQUAL_RECV}",
    "neighbor_alltoallv": f"neighbor_alltoall {VARIED_SEND} {VARIED_RECV}",
    "neighbor_alltoallw": f"neighbor_alltoall {TYPED}",
}

# A side has the shape of the first of these fields that it has.
SHAPES = {"types": "LWGRP_TYPED_BLOCKS", "counts": "LWGRP_VARIED_BLOCKS"}


def initializers(fields: List[str], function: Function) -> List[str]:
    values = {}
    for field, parameter in zip(fields, function.parameters):
        side, _, member = field.partition(".")
        if member in ("counts", "displs") and parameter.type != "int *":
            field = f"{side}.wide_{member}"
        values[field] = f"(void *){parameter.name}" if member == "buf" else parameter.name
    for side in ("send", "recv"):
        shapes = [shape for member, shape in SHAPES.items() if f"{side}.{member}" in fields]
        values[f"{side}.shape"] = shapes[0] if shapes else "LWGRP_EQUAL_BLOCKS"
        values.setdefault(f"{side}.type", "MPI_DATATYPE_NULL")
    return [f".{field} = {value}" for field, value in values.items()]


def serve(runner: str, name: str, function: Function, request: str = "") -> str:
    kind, *fields = COLLECTIVES[name].split()
    arguments = ",\n        ".join(initializers(fields, function))
    return f"{runner}(light, &{kind}_kind, &(collective){{{{\n        {arguments}}}}}{request})"


def size_of_call(name: str, function: Function) -> str:
    """The last four arguments of goes_to_lwgrp(), from the side that is valid on every member."""
    given = dict(zip(COLLECTIVES[name].split()[1:], function.parameters))
    if name in ("barrier", "gatherv", "scatterv", "alltoallv", "alltoallw"):
        return "0, MPI_DATATYPE_NULL, NULL, false"
    if "recv.counts" in given:
        counts = given["recv.counts"]
        is_wide = "false" if counts.type == "int *" else "true"
        return f"0, {given['recv.type'].name}, {counts.name}, {is_wide}"

    def of_block(member: str) -> str:
        if name not in ("gather", "scatter"):
            return given[f"recv.{member}"].name
        single, whole = ("send", "recv") if name == "gather" else ("recv", "send")
        return (f"{given[f'{single}.buf'].name} == MPI_IN_PLACE ? "
                f"{given[f'{whole}.{member}'].name} : {given[f'{single}.{member}'].name}")
    return f"{of_block('count')}, {of_block('type')}, NULL, false"


def name_of(function: Function) -> str:
    # Open MPI 4 has the persistent collectives as extensions.
    return function.base_name.lower().replace("x_", "", function.name.startswith("MPIX_"))


def root_of(function: Function) -> str:
    """The parameter that is the root of a collective in any form, or ""."""
    name = name_of(function)
    fields = COLLECTIVES.get(re.sub("^i|_init$", "", name), "").split()[1:]
    return function.parameters[fields.index("root")].name if "root" in fields else ""


def statement_of(function: Function) -> str:
    """The fields of a statement of observe/agreement.h for a blocking collective, or ""."""
    name = name_of(function)
    if name not in COLLECTIVES:
        return ""
    kind, *fields = COLLECTIVES[name].split()
    if name == "barrier" or name.startswith("neighbor"):
        sizes = "NO_SIZES"
    elif name in ("allgatherv", "reduce_scatter"):
        sizes = "SAME_COUNTS"
    else:
        sizes = "SIZES_OF_PAIRS" if name.endswith(("v", "w")) else "ONE_SIZE"
    return (f'"MPI_{function.base_name}", {sizes}, {str("root" in fields).lower()}, &{kind}_kind,\n'
            f"            {{{', '.join(initializers(fields, function))}}}")


def collective_route(function: Function) -> Optional[Route]:
    name = name_of(function)
    also = "every_form_goes_to_lwgrp({comm})"
    if name in COLLECTIVES:
        if not name.startswith("neighbor"):
            also = f"goes_to_lwgrp({{comm}}, {name.upper()}, {size_of_call(name, function)})"
        return Route(serve("run_collective", name, function), also, blocks=True, earns=True,
                     before=f"{TURN}\n    {MEET}", report="count_collective(began, {call})")
    if name.startswith("i") and name[1:] in COLLECTIVES:
        return Route(serve("start_collective", name[1:], function, ", {last}"), also, earns=True)
    if name.endswith("_init") and name[:-5] in COLLECTIVES:
        return Route(serve("init_collective", name[:-5], function, ", {last}"), also)
    return None
