"""Writes Open MPI's Fortran routines for the collectives that take arrays.

Open MPI's own read a communicator's size from its struct, or hang their arrays on the struct of the
request. These pass the arrays straight to C, and the layer copies what it needs.
"""

from typing import List

from .collectives import collective_route
from .header import Function, Parameter

CONVERTED = {"MPI_Datatype": "PMPI_Type_f2c", "MPI_Op": "PMPI_Op_f2c", "MPI_Info": "PMPI_Info_f2c",
             "MPI_Comm": "wrap_Comm_f2c"}

OPENING = """#include "languages/open_mpi.h"

#ifdef OPEN_MPI

#include "base/loaded.h"
#include "base/mpi_headers.h"
#include "languages/open_mpi_collectives.h"
#include "real/choice.h"

#include <stdlib.h>
"""


def needs_routine(function: Function) -> bool:
    """Of the blocking ones, only those with arrays of datatypes read a struct."""
    types = {parameter.type for parameter in function.parameters}
    return (collective_route(function) is not None and not function.name.endswith("_c")
            and "int *" in types and not types.isdisjoint({"MPI_Request *", "MPI_Datatype *"}))


def declaration(parameter: Parameter) -> str:
    kind = {"void *": "void", "MPI_Aint *": "MPI_Aint"}.get(parameter.type, "MPI_Fint")
    return f"{kind} *{parameter.name}"


def argument(parameter: Parameter) -> str:
    name = parameter.name
    if parameter.type in CONVERTED:
        return f"{CONVERTED[parameter.type]}(*{name})"
    return {"void *": f"buffer_from_fortran({name})", "int": f"*{name}",
            "MPI_Datatype *": f"c_{name}", "MPI_Request *": "&made"}.get(parameter.type, name)


def routine(function: Function) -> str:
    def named(kind: str) -> List[str]:
        return [parameter.name for parameter in function.parameters if parameter.type == kind]

    lower = function.name.lower()
    comm = f"wrap_Comm_f2c(*{named('MPI_Comm')[0]})"
    lengths = ["FOR_DESTINATIONS", "FOR_SOURCES"] if "neighbor" in lower else ["FOR_MEMBERS"] * 2
    passed = ", ".join(parameter.name for parameter in function.parameters)
    body = ["static hidden_function own;", f"MPI_Comm c_comm = {comm};",
            "if (!is_light_comm(c_comm) && !every_form_goes_to_lwgrp(c_comm)) {",
            f"    HIDDEN(own, o, {lower}_f)({passed}, ierror);", "    return;", "}"]
    body += [f"MPI_Datatype *c_{types} = types_from_fortran({types}, {buf}, c_comm, {length});"
             for types, buf, length in zip(named("MPI_Datatype *"), named("void *"), lengths)]
    body += ["MPI_Request made = MPI_REQUEST_NULL;" for _ in named("MPI_Request *")]
    body.append(f"give_ierror(ierror, wrap_{function.short_name}("
                + ", ".join(map(argument, function.parameters)) + "));")
    body += [f"*{request} = wrap_Request_c2f(made);" for request in named("MPI_Request *")]
    body += [f"free(c_{types});" for types in named("MPI_Datatype *")]
    parameters = ", ".join(map(declaration, function.parameters))
    return (f"FORTRAN_ROUTINE({lower}, ({parameters}, MPI_Fint *ierror))\n{{\n"
            + "".join(f"    {line}\n" for line in body) + "}\n")


def fortran_source(functions: List[Function]) -> str:
    return "\n".join([OPENING, *map(routine, filter(needs_routine, functions)), "#endif\n"])
