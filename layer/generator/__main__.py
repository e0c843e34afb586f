"""Usage: python3 -m generator PREPROCESSED_MPI_H FOLDER

Writes these files into the folder:

    front.c      MPI_X and PMPI_X, for each function that the layer has a part in
    wrappers.c   wrap_X, to which those two lead; wrappers.h declares it
    real_mpi.h   real_X, by which the layer calls MPI's own function
    real_mpi.c   the search for those functions, and the entry points for lwgrp's calls
    open_mpi.c   some of Open MPI's Fortran routines; nothing in it is compiled for another MPI
    renames.txt  for objcopy: what each MPI function is called in the layer's copy of lwgrp
"""

import sys
from pathlib import Path
from typing import Dict, List

from .front import front_source
from .header import Function, read_functions
from .languages import routines_for
from .observed import observation_of
from .open_mpi import fortran_source
from .routes import UNWRAPPED, Route
from .table import route_of
from .wrappers import Wrapper, argument_list, parameter_list

Routes = Dict[Function, Route]

NOTICE = "/* Written by layer/generator from the MPI library's mpi.h. Do not edit. */\n"

HEADERS = """base/figures base/lone base/references collective/blocking collective/pending
    comm/attributes comm/labels comm/members job/lifetime make/constructors make/split_type
    message/partitioned message/plain message/probes observe/agreement observe/exhaustion
    observe/stalls real/choice real/credit
    real/intercomm real/meeting real/polled real/tools real/windows request/multiple request/single
    topology/cartesian topology/common topology/distributed topology/graph real_mpi
    wrappers""".split()

# The body of a function by which lwgrp calls MPI. base/state.h says why it sets that flag.
FROM_LWGRP = """#ifdef OPEN_MPI
#define FROM_LWGRP(Result, call) \\
    bool *flag_ = &is_in_lwgrp; \\
    const bool before_ = *flag_; \\
    *flag_ = true; \\
    Result result_ = call; \\
    *flag_ = before_; \\
    return result_
#else
#define FROM_LWGRP(Result, call) return call
#endif
"""


def wrappers_source(wrapped: Routes) -> str:
    includes = "".join(f'#include "{header}.h"\n' for header in HEADERS)
    macros = ("#define OUT_OF_LINE __attribute__((noinline)) static\n"
              "#define INLINED __attribute__((always_inline)) static inline\n"
              "#define COLD __attribute__((cold, noinline)) static\n")
    return "\n".join([NOTICE + includes, macros]
                     + [Wrapper(function, route).text() for function, route in wrapped.items()])


def wrappers_header(wrapped: Routes) -> str:
    lines = [NOTICE + "#ifndef LAYER_WRAPPERS_H", "#define LAYER_WRAPPERS_H", "",
             '#include "base/loaded.h"', '#include "base/mpi_headers.h"', "",
             '#define EXPORTED __attribute__((visibility("default")))', "",
             "/* The front calls this first, to say where MPI's own functions are. */",
             "EXPORTED void wrap_mpi(function_finder find);", ""]
    lines += [f"EXPORTED {f.result} wrap_{f.short_name}({parameter_list(f)});" for f in wrapped]
    return "\n".join(lines + ["", "#endif", ""])


def stand_in_names(wrapped: Routes) -> List[str]:
    """The functions for which a real communicator may be made."""
    return [function.name for function, route in wrapped.items()
            if "borrow(" in route.before
            or function.name in ("MPI_Intercomm_create", "MPI_Comm_split_type")]


def real_header(functions: List[Function], wrapped: Routes) -> str:
    lines = [NOTICE + "#ifndef LAYER_REAL_MPI_H", "#define LAYER_REAL_MPI_H", "",
             '#include "base/mpi_headers.h"', "", "#pragma GCC visibility push(hidden)",
             f"enum {{ STAND_IN_FUNCTIONS = {len(stand_in_names(wrapped))} }};",
             "extern const char *const stand_in_functions[STAND_IN_FUNCTIONS];", ""]
    if any(function.name == "MPI_Request_get_status_all" for function in functions):
        lines.append("#define HAS_REQUEST_GET_STATUS_ALL")
    lines += [f"extern __typeof__(P{f.name}) *real_{f.short_name};" if f in wrapped
              else f"#define real_{f.short_name} P{f.name}" for f in functions]
    return "\n".join(lines + ["#pragma GCC visibility pop", "", "#endif", ""])


def real_source(wrapped: Routes) -> str:
    names = ", ".join(f'"{name}"' for name in stand_in_names(wrapped))
    lines = [NOTICE + '#include "real_mpi.h"', "", '#include "base/state.h"',
             '#include "wrappers.h"', "", FROM_LWGRP,
             f"const char *const stand_in_functions[] = {{{names}}};", ""]
    for f in wrapped:
        head = f"{f.result} library_{f.short_name}({parameter_list(f)})"
        lines += [f"__typeof__(P{f.name}) *real_{f.short_name};", f"{head};", head, "{",
                  f"    FROM_LWGRP({f.result}, real_{f.short_name}({argument_list(f)}));", "}", ""]
    lines += ["void wrap_mpi(function_finder find)", "{"]
    lines += [f'    real_{f.short_name} = (__typeof__(P{f.name}) *)find("P{f.name}");'
              for f in wrapped]
    return "\n".join(lines + ["}", ""])


def renames(functions: List[Function], wrapped: Routes) -> str:
    targets = {f.name: f"library_{f.short_name}" if f in wrapped else f"P{f.name}"
               for f in functions}
    return "".join(f"{name} {target}\n" for name, target in targets.items())


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(arguments: List[str]) -> None:
    if len(arguments) != 2:
        sys.exit(__doc__)
    header = Path(arguments[0]).read_text()
    functions = read_functions(header)
    routes = {function: route_of(function) for function in functions}
    wrapped = {function: route for function, route in routes.items()
               if route != UNWRAPPED or observation_of(function, route, "").body}
    folder = Path(arguments[1])
    write_if_changed(folder / "front.c",
                     NOTICE + front_source(list(wrapped), routines_for(header, functions)))
    write_if_changed(folder / "wrappers.h", wrappers_header(wrapped))
    write_if_changed(folder / "wrappers.c", wrappers_source(wrapped))
    write_if_changed(folder / "real_mpi.h", real_header(functions, wrapped))
    write_if_changed(folder / "real_mpi.c", real_source(wrapped))
    write_if_changed(folder / "open_mpi.c", NOTICE + fortran_source(functions))
    write_if_changed(folder / "renames.txt", renames(functions, wrapped))


main(sys.argv[1:])
