"""The C++ collectives on buffers, blocking and non-blocking.

The result is kept in include/, so that a C++ program needs no Python.
"""
from __future__ import annotations

import re
import textwrap

from .buffers import COLLECTIVES, Buffer, Layout, buffers_of
from .headers import Call, Parameter, Unsupported, summary, widest

FILE = "lwgrp/cxx/collectives.hpp"

FRAME = """\
// The collectives of lwgrp::comm that work on the caller's buffers.
//
// bindings/generator writes this file. Do not edit it.
#ifndef LWGRP_CXX_COLLECTIVES_HPP
#define LWGRP_CXX_COLLECTIVES_HPP

#include "handle.hpp"
#include "request.hpp"
#include "sizes.hpp"

// clang-format off
namespace lwgrp::detail {{

class collectives : public handle {{
public:
{}}};

}} // namespace lwgrp::detail
// clang-format on

#endif
"""

ARRAYS = {"const MPI_Count []": "const counts &", "const MPI_Aint []": "const displacements &",
          "const MPI_Datatype []": "const datatypes &"}


def _declared(call: Call, p: Parameter) -> str:
    """The C++ parameter, or nothing where the value is deduced."""
    if p.type in ("MPI_Count", "MPI_Datatype", "const lwgrp_comm *", "lwgrp_request *"):
        return ""
    types = {"const void *": "lasting_buffer " if call.starts else "const_buffer ",
             "void *": "buffer ", "int": "int ", "MPI_Op": "MPI_Op ", **ARRAYS}
    if p.type not in types:
        raise Unsupported(f"{call.name}: C++ has no rule for '{p.type} {p.name}'")
    return types[p.type] + _name(p.name)


def _name(name: str) -> str:
    return "recvcounts" if name == "counts" else name  # counts is a type here


def _passed(p: Parameter) -> str:
    if p.type.endswith("void *") or p.type in ARRAYS:
        return f"{_name(p.name)}.data()"
    return {"MPI_Count": "used.count()", "MPI_Datatype": "used.type()",
            "const lwgrp_comm *": "native_handle()",
            "lwgrp_request *": "started.native_handle()"}.get(p.type, p.name)


def _check(buffer: Buffer) -> str:
    def step(layout: Layout) -> str:
        arrays: dict[Layout, list[str]] = {
            Layout.ONE: [], Layout.EACH: [], Layout.VECTOR: [buffer.count, buffer.displs],
            Layout.TYPED: [buffer.count, buffer.displs, buffer.type]}
        names = [buffer.name, *map(_name, arrays.get(layout, [buffer.count]))]
        return f"used.{layout.name.lower()}(\"{buffer.name}\", {', '.join(names)})"

    if buffer.in_place:
        return f"send.is_in_place() ? {step(buffer.in_place)} : {step(buffer.layout)};"
    return f"{'if (rank() == root) ' if buffer.root_only else ''}{step(buffer.layout)};"


def _filled(text: str, margin: str, following: str) -> str:
    """Break the text after commas and before conditional branches."""
    glued = re.sub(r"(?<!,) (?![?:] )", "\0", text) if not margin.endswith("/ ") else text
    return textwrap.fill(glued, 100, initial_indent=margin, subsequent_indent=following,
                         break_long_words=False).replace("\0", " ") + "\n"


def _method(call: Call, calls: list[Call]) -> str:
    body = [_check(buffer) for buffer in buffers_of(call).values()]
    if body:
        body.insert(0, f"sizes used(\"{call.short_name}\", rank(), size());")
    arrays = ", ".join(_name(p.name) for p in call.parameters if p.type in ARRAYS)
    if call.starts:
        body.append(f"request started(keep({arrays}));" if arrays else "request started;")
    body.append(f"check({call.name}({', '.join(map(_passed, call.parameters))}));")
    if call.starts:
        body.append("return started;")
    parameters = ", ".join(filter(None, (_declared(call, p) for p in call.parameters)))
    head = f"{'[[nodiscard]] request' if call.starts else 'void'} {call.short_name}({parameters})"
    comment = re.sub(r"lwgrp_comm_", "", summary(call, calls))
    return (_filled(comment, "    /// ", "    /// ") + _filled(f"{head} const", " " * 4, " " * 8)
            + "    {\n" + "".join(_filled(line, " " * 8, " " * 12) for line in body) + "    }\n")


def collectives(calls: list[Call]) -> str:
    chosen = [call for call in widest(calls) if call.blocking_name in COLLECTIVES]
    return FRAME.format("\n".join(_method(call, calls) for call in chosen))
