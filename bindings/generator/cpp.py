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
#include "operation.hpp"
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


def _buffer_class(call: Call, p: Parameter) -> str:
    """The C++ class of a buffer, or nothing for any other parameter."""
    return {"const void *": "lasting_buffer" if call.starts else "const_buffer",
            "void *": "buffer"}.get(p.type, "")


def _declared(call: Call, p: Parameter) -> str:
    """The C++ parameter, or nothing where the value is deduced."""
    if p.type in ("MPI_Count", "MPI_Datatype", "const lwgrp_comm *", "lwgrp_request *"):
        return ""
    if buffer := _buffer_class(call, p):
        return f"const {buffer} &{p.name}"
    types = {"int": "int ", "MPI_Op": "MPI_Op ", **ARRAYS}
    if p.type not in types:
        raise Unsupported(f"{call.name}: C++ has no rule for '{p.type} {p.name}'")
    return types[p.type] + _name(p.name)


def _name(name: str) -> str:
    return "recvcounts" if name == "counts" else name  # counts is a type here


def _passed(call: Call, p: Parameter) -> str:
    if buffer := buffers_of(call).get(p.name):
        address = f"{'started.attached_' if call.starts else 'attached'}.adjacent({p.name})"
        return f"at_root ? {address} : {p.name}.data()" if buffer.root_only else address
    if p.type in ARRAYS:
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
    return f"{'if (at_root) ' if buffer.root_only else ''}{step(buffer.layout)};"


def _filled(text: str, margin: str, following: str) -> str:
    """Break the text after commas and before conditional branches."""
    glued = re.sub(r"(?<!,) (?![?:] )", "\0", text) if not margin.endswith("/ ") else text
    return textwrap.fill(glued, 100, initial_indent=margin, subsequent_indent=following,
                         break_long_words=False).replace("\0", " ") + "\n"


def _definition(comment: str, preamble: str, call: Call, parameters: list[str],
                body: list[str]) -> str:
    result = "[[nodiscard]] request" if call.starts else "void"
    head = f"{result} {call.short_name}({', '.join(parameters)}) const"
    return (_filled(comment, "    /// ", "    /// ")
            + "".join(_filled(line, " " * 4, " " * 8) for line in (preamble, head) if line)
            + "    {\n" + "".join(_filled(line, " " * 8, " " * 12) for line in body) + "    }\n")


def _method(call: Call, calls: list[Call]) -> str:
    checks = [_check(buffer) for buffer in buffers_of(call).values()]
    body = [f"sizes used(\"{call.short_name}\", rank(), size());", *checks] if checks else []
    if any(buffer.root_only for buffer in buffers_of(call).values()):
        body.insert(0, "const bool at_root = rank() == root;")
    arrays = ", ".join(_name(p.name) for p in call.parameters if p.type in ARRAYS)
    in_c = f"{call.name}({', '.join(_passed(call, p) for p in call.parameters)})"
    if call.starts:
        body += [f"request started(keep({arrays}));" if arrays else "request started;",
                 f"check({in_c});", "return started;"]
    elif checks:
        body += ["attachments attached;", f"attached.finish_after({in_c});"]
    else:
        body.append(f"check({in_c});")
    parameters = list(filter(None, (_declared(call, p) for p in call.parameters)))
    # Where it is inlined, the checks and the tests for views mostly fold away.
    preamble = "[[gnu::always_inline]]" if checks and not arrays and not call.starts else ""
    comment = re.sub(r"lwgrp_comm_", "", summary(call, calls))
    return _definition(comment, preamble, call, parameters, body)


def _method_with_function(call: Call) -> str:
    """A reduction's second form. It is a template, since the function needs the elements' type.

    A buffer that is written in braces has no type to deduce, and takes the default.
    """
    deduced, defaults, parameters, arguments = [], [], [], []
    for p in filter(lambda p: _declared(call, p), call.parameters):
        if buffer := _buffer_class(call, p):
            kind = p.name.capitalize()
            deduced.append(kind)
            defaults.append(f"class {kind} = {buffer}")
            parameters.append(f"{kind} &&{p.name}")
            arguments.append(f"how.typed<{buffer}>(std::forward<{kind}>({p.name}))")
        elif p.type == "MPI_Op":
            parameters.append("Op &&op")
            arguments.append("how.op()")
        else:
            parameters.append(_declared(call, p))
            arguments.append(_name(p.name))
    forwarded = f"{call.short_name}({', '.join(arguments)});"
    body = [f"operation how = operation::on<{', '.join(deduced)}>(\"{call.short_name}\", "
            "std::forward<Op>(op));"]
    if call.starts:
        body += [f"request started = {forwarded}", "how.attach_to(started.attached_);",
                 "return started;"]
    else:
        body.append(forwarded)
    return _definition("The same with a function of two elements as the operation.",
                       f"template <{', '.join(defaults)}, class Op, if_function<Op> = 0>",
                       call, parameters, body)


def collectives(calls: list[Call]) -> str:
    methods = []
    for call in widest(calls):
        if call.blocking_name in COLLECTIVES:
            methods.append(_method(call, calls))
            if any(p.type == "MPI_Op" for p in call.parameters):
                methods.append(_method_with_function(call))
    return FRAME.format("\n".join(methods))
