"""The routines of the MPI libraries' other bindings that the layer has in layer/languages."""

from typing import Dict, List

from .header import Function, read_parameter
from .open_mpi import needs_routine

# How many arguments each of Open MPI's Fortran routines has. All are addresses.
OPEN_MPI_ROUTINES = {
    "MPI_Comm_create_keyval": 5, "MPI_Keyval_create": 5, "MPI_Comm_set_attr": 4, "MPI_Attr_put": 4,
    "MPI_Comm_get_attr": 5, "MPI_Attr_get": 5, "MPI_Comm_create_errhandler": 3,
    "MPI_Errhandler_create": 3, "MPI_Wait": 3, "MPI_Test": 4, "MPI_Waitall": 4, "MPI_Testall": 5,
    "MPI_Waitany": 5, "MPI_Testany": 6, "MPI_Waitsome": 6, "MPI_Testsome": 6, "MPI_Request_free": 2,
    "MPI_Parrived": 4,
}

MPICH_FUNCTIONS = {
    "int MPII_Comm_set_attr": "MPI_Comm comm, int number, void *value, int type",
    "int MPII_Comm_get_attr": "MPI_Comm comm, int number, void *value, int *flag, int type",
    "void MPII_Keyval_set_proxy": "int number, any_function copy, any_function erase",
    "void MPII_Errhandler_set_cxx": "MPI_Errhandler errhandler, any_function proxy",
}

# Each function has the name that follows `wrap_` in the core, and the names to export it under.
Routines = Dict[Function, List[str]]


def open_mpi_routines(functions: List[Function]) -> Routines:
    """mpi_f08 calls ompi_NAME_f. The older bindings call the name that their compiler gives."""
    routines = {}
    for function in functions:
        count = OPEN_MPI_ROUTINES.get(function.name, len(function.parameters) + 1)
        if function.name in OPEN_MPI_ROUTINES or needs_routine(function):
            lower = function.name.lower()
            names = [lower, f"{lower}_", f"{lower}__"]
            parameters = tuple(read_parameter(f"void *a{i}") for i in range(count))
            routines[Function(f"{lower}_f", "void", parameters)] = [
                f"o{lower}_f", *names, *(f"p{name}" for name in names), lower.upper(),
                f"P{lower.upper()}"]
    return routines


def mpich_routines() -> Routines:
    routines = {}
    for head, parameters in MPICH_FUNCTIONS.items():
        result, name = head.split()
        routines[Function(name, result, tuple(map(read_parameter, parameters.split(","))))] = [name]
    return routines


def routines_for(header: str, functions: List[Function]) -> Routines:
    """The standard ABI has no such routines."""
    if "ompi_communicator_t" in header:
        return open_mpi_routines(functions)
    return mpich_routines() if "typedef int MPI_Comm;" in header else {}
