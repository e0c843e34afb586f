"""The upper-case methods of lwgrp.Comm in C, and their type hints."""
from __future__ import annotations

import json
import re
import textwrap
from dataclasses import dataclass

from .buffers import MESSAGES, Buffer, Layout, buffers_of, described_by
from .headers import Call, Parameter, Unsupported, summary, widest

# These are in python/core/comm.c, message.c and sparse.c.
WRITTEN_BY_HAND = {"rank", "size", "free", "mprobe", "improbe", "sparse_alltoall"}

# mpi4py's names and defaults. A default is given in Python and in C.
NAMES = {"send": "sendbuf", "recv": "recvbuf", "str": "string"}
ZERO, ANY_TAG = ("0", "0"), ("MPI.ANY_TAG", "MPI_ANY_TAG")
DEFAULTS = {"root": ZERO, "color": ZERO, "key": ZERO, "id": ZERO, "tag": ZERO, "sendtag": ZERO,
            "stride": ("1", "1"), "source": ("MPI.ANY_SOURCE", "MPI_ANY_SOURCE"),
            "recvtag": ANY_TAG}

HINTS = {Layout.VECTOR: "BufSpecV", Layout.TYPED: "BufSpecW"}


@dataclass
class Argument:
    """One parameter of the library's call, as the method gets it or gives it back."""

    passed: str          # the C expression for the library
    variable: str = ""   # a C declaration
    step: str = ""       # a C condition that fills it in; $ is the Python object
    hint: str = ""       # the Python parameter's type, if there is one
    default: str = ""
    result: tuple[str, str, str] | None = None  # its type, and a code and value for Py_BuildValue


def _reader(call: Call, buffer: Buffer) -> str:
    """The C function that reads a buffer, which depends on whether it may be MPI_IN_PLACE."""
    buffers = buffers_of(call)
    if list(buffers) != ["send", "recv"] or buffer.root_only:
        return "lwpy_read"
    if any(other.root_only for other in buffers.values()):
        return "(lwpy_is_root(call, root) ? lwpy_read_or_in_place : lwpy_read)"
    return "lwpy_read_or_in_place" if buffer.name == "send" else "lwpy_read"


def _buffer(call: Call, p: Parameter) -> Argument:
    buffer = buffers_of(call)[p.name]

    def read_as(layout: Layout) -> str:
        return f"LWPY_{'ONE' if layout in (Layout.OWN, Layout.TOTAL) else layout.name}"

    layout = read_as(buffer.layout)
    if buffer.in_place is Layout.EACH:
        layout = f"send->data == MPI_IN_PLACE ? {read_as(buffer.in_place)} : {layout}"
    writable = "false" if p.type.startswith("const") else "true"
    if call.blocking_name == "bcast":
        writable = "!lwpy_is_root(call, root)"
    step = f"{_reader(call, buffer)}(call, {p.name}, $, {layout}, {writable})"
    partner = "dest" if writable == "false" else "source"
    if buffer.root_only:
        step = f"(!lwpy_is_root(call, root) || {step})"
    elif call.blocking_name in MESSAGES:
        step = f"({partner} == MPI_PROC_NULL || {step})"
    hint = HINTS.get(buffer.layout, "BufSpec")
    return Argument(f"{p.name}->data",
                    f"lwpy_buffer *{p.name} = lwpy_add_buffer(call, \"{_name(p)}\");",
                    step, hint, "None" if p.name == "recvbuf" else "")


def _about_buffer(call: Call, p: Parameter) -> Argument:
    """A count, a displacement or a datatype, which comes with a buffer."""
    buffer = described_by(call, p.name)
    if p.type == "const MPI_Count []" and buffer.layout is Layout.OWN:
        return Argument("recv->counts", step="lwpy_read_counts(call, recv, $)",
                        hint="Sequence[int] | None", default="None")
    member = {"MPI_Count": "count", "MPI_Datatype": "type", "const MPI_Count []": "counts",
              "const MPI_Aint []": "displs", "const MPI_Datatype []": "types"}[p.type]
    return Argument(f"{buffer.name}->{member}")


def _integer(call: Call, name: str) -> Argument:
    if name == "n":
        return Argument("n", "int n = 0;")
    receives = any(p.name == "source" for p in call.parameters)
    default = ANY_TAG if name == "tag" and receives else DEFAULTS.get(name, ("", "0"))
    return Argument(name, f"int {name} = {default[1]};", f"lwpy_int($, &{name})", "int", default[0])


def _argument(call: Call, p: Parameter) -> Argument:
    name = p.name
    if p == call.group:
        return Argument("call->comm")
    if p.type.endswith("void *"):
        return _buffer(call, p)
    if re.search(r"MPI_(Count|Aint|Datatype)", p.type):
        return _about_buffer(call, p)
    if p.type == "int":
        return _integer(call, name)
    if p.type == "MPI_Status *" and call.starts:
        return Argument("lwpy_kept_status(call)")
    rules = {
        "MPI_Op": Argument("call->op", "", "lwpy_op(call, $)", "MPI.Op", "MPI.SUM"),
        "MPI_Errhandler": Argument(name, f"MPI_Errhandler {name} = MPI_ERRHANDLER_NULL;",
                                   f"lwpy_errhandler($, &{name})", "MPI.Errhandler"),
        "MPI_Status *": Argument(name, f"MPI_Status *{name} = MPI_STATUS_IGNORE;",
                                 f"lwpy_status($, &{name})", "MPI.Status | None", "None"),
        "const char *": Argument(name, f"const char *{name} = NULL;", f"lwpy_string($, &{name})",
                                 "str | None" if "NULL" in call.comment else "str",
                                 "None" if name == "place" else ""),
        "const int []": Argument(name, f"const int *{name} = NULL;",
                                 f"lwpy_ranks(call, $, &n, &{name})", "Iterable[int]"),
        "const lwgrp_comm *": Argument(name, f"lwgrp_comm *{name} = NULL;",
                                       f"lwpy_use_comm(call, $, &{name})", "Comm"),
        "lwgrp_comm *": Argument(f"lwpy_handle_of({name})", f"PyObject *{name} = NULL;",
                                 f"lwpy_make_comm(call, Py_TYPE(self), &{name})",
                                 result=("_Self", "O", name)),
        "int *": Argument(f"&{name}", f"int {name} = 0;", result=("int", "i", name)),
        "int * flag": Argument("&flag", "int flag = 0;",
                               result=("bool", "O", "flag ? Py_True : Py_False")),
        "MPI_Comm *": Argument(f"&{name}", f"MPI_Comm {name} = MPI_COMM_NULL;",
                               result=("MPI.Intracomm", "N", f"lwpy_new_mpi_comm({name})")),
        "lwgrp_request *": Argument("&call->request",
                                    result=("lwgrp.Request", "N", "lwpy_new_request(&call)")),
    }
    rule = rules.get(f"{p.type} {name}") or rules.get(p.type)
    if not rule:
        raise Unsupported(f"{call.name}: Python has no rule for '{p.type} {name}'")
    return rule


def _name(p: Parameter) -> str:
    return NAMES.get(p.name, p.name)


def has_two_sides(call: Call) -> bool:
    """Whether the method goes through lwgrp/blocks.h, so that its datatypes may differ."""
    return bool(re.fullmatch("(gather|scatter|allgather|alltoall)v?", call.blocking_name))


def _agreements(call: Call) -> list[str]:
    """The checks that the buffers of a call fit one another."""
    buffers = list(buffers_of(call).values())
    steps = []
    if len(buffers) > 1 and buffers[0].type == buffers[1].type:
        steps.append("lwpy_share_type(call)")
    if len(buffers) > 1 and buffers[0].count == buffers[1].count == "count":
        steps.append("lwpy_share_count(call)")

    def holds(buffer: Buffer, layout: Layout) -> str:
        return f"lwpy_holds_{layout.name.lower()}(call, {buffer.name}, recv->counts)"

    for b in buffers:
        if b.in_place is Layout.TOTAL:
            steps.append(f"(send->data == MPI_IN_PLACE ? {holds(b, b.in_place)} "
                         f": {holds(b, b.layout)})")
        elif b.layout in (Layout.OWN, Layout.TOTAL):
            steps.append(holds(b, b.layout))
    if has_two_sides(call):
        may_leave_room = call.blocking_name in ("gatherv", "scatterv", "alltoallv")
        steps = [f"(lwpy_has_two_types(send, recv) ? lwpy_check_own_block(call, send, recv, "
                 f"{str(may_leave_room).lower()}) : {' && '.join(steps)})"]
    if call.blocking_name in ("alltoallv", "alltoallw"):
        steps.insert(0, "lwpy_settle_none(call, send, recv)")
    return steps


def _library_call(call: Call, arguments: list[Argument]) -> str:
    if not has_two_sides(call):
        return f"{call.name}({', '.join(a.passed for a in arguments if a.passed)})"
    passed = [f"LWPY_BLOCKS({b.name}, LWGRP_{'VARIED' if b.displs else 'EQUAL'}_BLOCKS)"
              for b in buffers_of(call).values()]
    passed += [p.name for p in call.parameters if p.name == "root"]
    passed += ["call->comm", "&call->request" if call.starts else "NULL"]
    return f"lwgrp_comm_{call.blocking_name.removesuffix('v')}_blocks({', '.join(passed)})"


class Method:
    def __init__(self, call: Call) -> None:
        self.call = call
        self.name = call.short_name.capitalize()
        self.arguments = [_argument(call, p) for p in call.parameters]
        self.given = {_name(p): a for p, a in zip(call.parameters, self.arguments) if a.hint}
        if call.blocking_name == "dup":
            self.given["info"] = Argument("", "", "lwpy_info($)", "MPI.Info | None", "None")
            self.arguments.append(self.given["info"])
        self.results = [a.result for a in self.arguments if a.result]
        if self.name == "Probe":
            self.results = [("bool", "O", "Py_True")]

    def _steps(self) -> list[str]:
        """Plain values come first, since the root or the partner decides which buffers are read."""
        places = {id(a): i for i, a in enumerate(self.given.values())}
        ordered = sorted(self.arguments, key=lambda a: "lwpy_read" in a.step)
        return [a.step.replace("$", f"given[{places.get(id(a))}]") for a in ordered if a.step]

    def function(self) -> str:
        required = sum(not a.default for a in self.given.values())
        names = "".join(f'"{name}", ' for name in self.given)
        steps = [f"lwpy_match(call->method, names, {required}, args, count, keywords, given)",
                 "lwpy_use_comm(call, self, &call->comm)", *self._steps(), *_agreements(self.call)]
        built = "Py_NewRef(Py_None)"
        if self.results:
            _, codes, values = zip(*self.results)
            built = f"Py_BuildValue(\"{''.join(codes)}\", {', '.join(values)})"
        opening = (f"lwpy_call *call = lwpy_open_pending(\"{self.name}\");\n"
                   "    if (!call)\n        return NULL;" if self.call.starts else
                   f"lwpy_call storage, *call = lwpy_open(&storage, \"{self.name}\");")
        if self.call.starts and self.call.blocking_name in MESSAGES:
            opening += "\n    call->may_be_freed = true;"
        variables = "".join(f"    {a.variable}\n" for a in self.arguments if a.variable)
        conditions = " &&\n        ".join(steps)
        return f"""\
static PyObject *{self.name}(PyObject *self, PyObject *const *args, Py_ssize_t count,
    PyObject *keywords)
{{
    static const char *const names[] = {{{names}NULL}};
    PyObject *given[{len(self.given) + 1}] = {{NULL}}, *result = NULL;
    {opening}
{variables}    if ({conditions}) {{
        PyThreadState *thread = PyEval_SaveThread();
        const int code = {_library_call(self.call, self.arguments)};
        PyEval_RestoreThread(thread);
        if (lwpy_check(code))
            result = {built};
    }}
    lwpy_close(call);
    return result;
}}
"""

    def comment(self, calls: list[Call]) -> str:
        text = re.sub(r"lwgrp_comm_(\w+)", lambda m: m[1].capitalize(), summary(self.call, calls))
        return f"{text.replace('NULL', 'None')} See {self.call.name} in the C reference."

    def entry(self, calls: list[Call]) -> str:
        """Its row in the table of methods. inspect.signature() reads the first line of the text."""
        listed = "".join(f", {name}" + (f"={'...' if 'MPI' in a.default else a.default}"
                                        if a.default else "") for name, a in self.given.items())
        text = json.dumps(f"{self.name}($self, /{listed})\n--\n\n{self.comment(calls)}")
        return (f"    {{\"{self.name}\", (PyCFunction)(void (*)(void)){self.name}, "
                f"METH_FASTCALL | METH_KEYWORDS,\n     {text}}},\n")

    def hint(self, calls: list[Call]) -> str:
        types = [result[0] for result in self.results] or ["None"]
        returned = types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"
        listed = ["self: _Self" if "_Self" in types else "self"]
        listed += [f"{name}: {a.hint}{' = ...' if a.default else ''}"
                   for name, a in self.given.items()]
        text = textwrap.fill(f'"""{self.comment(calls)}"""', 100, initial_indent=" " * 8,
                             subsequent_indent=" " * 8)
        return f"    def {self.name}({', '.join(listed)}) -> {returned}:\n{text}\n"


def _methods(calls: list[Call]) -> list[Method]:
    return [Method(call) for call in widest(calls)
            if call.group and call.blocking_name not in WRITTEN_BY_HAND]


def c_methods(calls: list[Call]) -> str:
    methods = _methods(calls)
    return ('#include "buffers.h"\n#include "comm.h"\n#include "own_block.h"\n'
            + '#include "request.h"\n\n'
            + "\n".join(method.function() for method in methods)
            + "\nPyMethodDef lwpy_generated_methods[] = {\n"
            + "".join(method.entry(calls) for method in methods) + "    {NULL, NULL, 0, NULL}};\n")


def hints(calls: list[Call], frame: str) -> str:
    return frame.replace("    # @generated methods@\n",
                         "\n".join(method.hint(calls) for method in _methods(calls)))
