"""The Fortran interfaces, and the C functions behind them.

Most interfaces are BIND(C), so a call goes straight from the program to C with the compiler's own
description of each array. Only a call with a LOGICAL or a string passes through a Fortran
procedure, since C cannot take those.
"""
from __future__ import annotations

import textwrap
from dataclasses import dataclass, field

from .buffers import Buffer, Layout, buffers_of, described_by
from .headers import Call, Parameter, Unsupported

INTEGER = "integer(c_int)"
# MPI_COUNT_KIND and MPI_ADDRESS_KIND, by the names that BIND(C) knows.
WIDE_KINDS = {"MPI_Count": "integer(c_int64_t)", "MPI_Aint": "integer(c_intptr_t)"}
LOGICALS = {"flag", "on"}

# lwgrp_f08.f90 has it, since it is a function.
WRITTEN_BY_HAND = {"lwgrp_last_error"}


@dataclass
class Argument:
    """One parameter, on its way from Fortran to the library."""

    fortran: str              # its declaration
    c: str                    # the parameter of the C function in between
    passed: str               # what that function passes to the library
    before: str = ""          # a statement before the library's call
    after: str = ""           # and one after it
    adapter: Adapter | None = None


@dataclass
class Adapter:
    """How a Fortran procedure hands C an argument that is not interoperable."""

    dummies: dict[str, str]   # the declarations in the BIND(C) interface, by name
    actual: str
    variable: str = ""
    after: str = ""


@dataclass
class Procedure:
    """One specific procedure. There is one for each kind of count and each type of status."""

    call: Call
    wide: bool
    integer_status: bool
    arguments: list[Argument] = field(init=False)

    def __post_init__(self) -> None:
        self.arguments = [_argument(self, p) for p in self.call.parameters]

    @property
    def name(self) -> str:
        return self.call.name.replace("lwgrp_", "lwgrp_f08_") + self.suffix

    @property
    def suffix(self) -> str:
        return ("_wide" if self.wide else "") + ("_integer_status" if self.integer_status else "")

    @property
    def specific(self) -> str:
        """The name of the procedure that a program's call reaches."""
        return self.call.name + self.suffix if self.adapted else self.name

    @property
    def dummies(self) -> list[str]:
        return [p.name for p in self.call.parameters] + ["ierror"]

    @property
    def adapted(self) -> bool:
        return any(argument.adapter for argument in self.arguments)


def _where_used(buffer: Buffer, value: str, otherwise: str) -> str:
    """A C expression that is `value` on the members that use the buffer."""
    return f"lwf_rank(&call) == *root ? ({value}) : {otherwise}" if buffer.root_only else value


def _where_unused(call: Call, name: str) -> str:
    """A C condition for the members that neither read nor write the buffer, or "" for none."""
    first, last = "lwf_rank(&call) == 0", "lwf_rank(&call) == lwf_size(&call) - 1"
    no_dest, no_source = "*dest == MPI_PROC_NULL", "*source == MPI_PROC_NULL"
    return {
        "send buf": no_dest, "ssend buf": no_dest, "sendrecv sendbuf": no_dest,
        "recv buf": no_source, "sendrecv recvbuf": no_source,
        "exscan recv": f"{first} && !lwf_is_in_place(send)",
        "double_exscan recvleft": f"{first} && !lwf_is_in_place(sendleft)",
        "double_exscan recvright": f"{last} && !lwf_is_in_place(sendright)",
    }.get(f"{call.blocking_name} {name}", "")


def _buffer(call: Call, p: Parameter, kept: str) -> Argument:
    buffer = buffers_of(call)[p.name]
    layout = f"LWF_{buffer.layout.name}"
    if buffer.in_place:
        layout = f"c_send == MPI_IN_PLACE ? LWF_{buffer.in_place.name} : {layout}"
    fields = [f".layout = {layout}"]
    if buffer.layout in (Layout.ONE, Layout.EACH):
        fields.append(f".count = *{buffer.count}")
    else:
        fields.append(f".counts = {buffer.count}")
    if buffer.displs:
        fields.append(f".displs = {buffer.displs}")
    fields.append(f".type{'s' if buffer.layout is Layout.TYPED else ''} = c_{buffer.type}")
    if unused := _where_unused(call, p.name):
        fields.append(f".unused = {unused}")
    read_only = p.type.startswith("const")
    data = (f"lwf_is_simple({p.name}) ? lwf_address({p.name}) : "
            f"lwf_buffer(&call, \"{p.name}\", {p.name}, {'false' if read_only else 'true'}, "
            f"&(lwf_use){{{', '.join(fields)}}})")
    return Argument(
        f"type(*){', intent(in)' if read_only else ''}{kept} :: {p.name}(..)",
        f"const CFI_cdesc_t *{p.name}", f"c_{p.name}",
        f"void *c_{p.name} = {_where_used(buffer, data, 'NULL')};")


def _array(procedure: Procedure, p: Parameter) -> Argument:
    call, element = procedure.call, p.type.split()[1]
    length = "*n"
    if p.name != "ranks":
        buffer = described_by(call, p.name)
        length = _where_used(buffer, "lwf_size(&call)", "0")
        if buffer.name == "send" and not buffer.root_only:
            length = f"lwf_is_in_place(send) ? 0 : {length}"
    if element == "MPI_Datatype":
        fortran, convert = "type(MPI_Datatype)", "lwf_datatypes"
    else:
        wide = element != "int" and (procedure.wide or call.name.endswith("_c"))
        fortran = WIDE_KINDS[element] if wide else INTEGER
        convert = {"int": "lwf_ints", "MPI_Count": "lwf_counts", "MPI_Aint": "lwf_offsets"}[element]
    return Argument(
        f"{fortran}, intent(in) :: {p.name}(..)", f"const CFI_cdesc_t *{p.name}", f"c_{p.name}",
        f"const {element} *c_{p.name} = {convert}(&call, \"{p.name}\", {p.name}, {length});")


def _string(call: Call, name: str) -> Argument:
    optional = ", optional" if "NULL" in call.comment else ""
    return Argument(
        f"character(*), intent(in){optional} :: {name}",
        f"const char *{name}, int {name}_length", f"c_{name}",
        f"const char *c_{name} = lwf_string(&call, \"{name}\", {name}, {name}_length);",
        adapter=Adapter({name: f"character(kind=c_char), intent(in){optional} :: {name}(*)",
                         f"{name}_length": f"{INTEGER}, value :: {name}_length"},
                        f"{name}, trimmed_length({name})"))


def _logical(p: Parameter) -> Argument:
    name = p.name
    if p.type == "int":
        return Argument(f"logical, intent(in) :: {name}", f"int {name}", name, adapter=Adapter(
            {name: f"{INTEGER}, value :: {name}"}, f"merge(1, 0, {name})"))
    return Argument(
        f"logical, intent(out) :: {name}", f"int *{name}", name, f"*{name} = 0;",
        adapter=Adapter({name: f"{INTEGER}, intent(out) :: {name}"}, f"c_{name}",
                        f"{INTEGER} :: c_{name}", f"{name} = c_{name} /= 0"))


def _handle(p: Parameter) -> Argument:
    kind, name = p.type.split()[0], p.name
    if p.type == kind:
        convert = {"MPI_Datatype": "lwf_datatype", "MPI_Op": "lwf_op"}.get(kind, f"{kind}_f2c")
        return Argument(f"type({kind}), intent(in) :: {name}", f"const MPI_Fint *{name}",
                        f"c_{name}", f"{kind} c_{name} = {convert}(*{name});")
    made = kind == "MPI_Comm"
    first = "MPI_COMM_NULL" if made else f"{kind}_f2c(*{name})"
    declared = f"type({kind}), intent(out)" if made else "type(request_of_mpi), intent(inout)"
    return Argument(f"{declared} :: {name}",
                    f"MPI_Fint *{name}", f"&c_{name}", f"{kind} c_{name} = {first};",
                    f"*{name} = {kind}_c2f(c_{name});")


def _group(call: Call, p: Parameter, kept: str) -> Argument:
    name, c = p.name, p.type + p.name
    if p.type.startswith("const") or p == call.group:
        intent = "in" if p.type.startswith("const") else "inout"
        check = "lwf_forget_group" if call.name == "lwgrp_comm_free" else "lwf_check_group"
        return Argument(f"type(lwgrp_comm), intent({intent}) :: {name}", c, name,
                        f"{check}(&call, \"{name}\", {name});")
    return Argument(f"type(lwgrp_comm), intent(inout){kept} :: {name}", c, name,
                    f"lwf_expect_group(&call, {name});",
                    f"if (call.refused) *{name} = (lwgrp_comm){{0}};")


def _request(call: Call, name: str) -> Argument:
    declared, c = "type(lwgrp_request), intent({}) :: " + name, f"lwgrp_request *{name}"
    if call.starts:
        return Argument(declared.format("out"), c, name, f"*{name} = LWGRP_REQUEST_NULL;",
                        f"lwf_keep_copies(&call, *{name});")
    if call.name == "lwgrp_request_done":
        return Argument(declared.format("in"), f"const {c}", f"*{name}")
    # lwgrp_cancel leaves the request as it is, as MPI_Cancel does.
    return Argument(declared.format("in" if call.name == "lwgrp_cancel" else "inout"), c, name)


def _message(call: Call, name: str) -> Argument:
    c, handle = f"lwf_message *{name}", f"&{name}->handle"
    if call.group:
        return Argument(f"type(lwgrp_message), intent(out) :: {name}", c, handle,
                        f"*{name} = (lwf_message){{.group.comm = *call.comm}};")
    return Argument(f"type(lwgrp_message), intent(inout) :: {name}", c, handle,
                    f"lwf_use_message(&call, {name});")


def _status(procedure: Procedure, name: str, kept: str) -> Argument:
    several = name == "statuses"
    if procedure.integer_status:
        # Only the rank must agree with status(MPI_STATUS_SIZE) or statuses(MPI_STATUS_SIZE, *).
        fortran = f"{INTEGER}{kept} :: {name}{'(1, *)' if several else '(*)'}"
        c, convert = "MPI_Fint *", "lwf_integer_statuses"
    else:
        fortran = f"type(MPI_Status){kept} :: {name}{'(*)' if several else ''}"
        c, convert = "void *", "lwf_statuses"
    return Argument(fortran, c + name, f"c_{name}",
                    f"MPI_Status *c_{name} = {convert}(&call, {'*n' if several else 1}, {name});")


def _argument(procedure: Procedure, p: Parameter) -> Argument:
    call, name = procedure.call, p.name
    kept = ", asynchronous" if call.starts else ""
    if p.type.endswith("void *"):
        return _buffer(call, p, kept)
    if p.type in ("const int []", "const MPI_Count []", "const MPI_Aint []",
                  "const MPI_Datatype []"):
        return _array(procedure, p)
    if p.type == "const char *":
        return _string(call, name)
    if name in LOGICALS:
        return _logical(p)
    if p.type in ("MPI_Datatype", "MPI_Op", "MPI_Errhandler", "MPI_Comm", "MPI_Comm *",
                  "MPI_Request *"):
        return _handle(p)
    if p.type == "MPI_Count" and procedure.wide:
        return Argument(f"{WIDE_KINDS[p.type]}, intent(in) :: {name}",
                        f"const MPI_Count *{name}", f"*{name}")
    if p.type.endswith("lwgrp_comm *"):
        return _group(call, p, kept)
    if p.type in ("lwgrp_request", "lwgrp_request *"):
        return _request(call, name)
    if p.type == "lwgrp_message *":
        return _message(call, name)
    if p.type == "MPI_Status *":
        return _status(procedure, name, kept)

    def converted(declaration: str, c: str, expression: str) -> Argument:
        pointer = p.type.replace("[]", "*")
        return Argument(declaration, c + name, f"c_{name}", f"{pointer}c_{name} = {expression};")

    def output(declaration: str, null: str) -> Argument:
        """A call that the binding refuses leaves it null, as one that the library refuses does."""
        return Argument(declaration, p.type + name, name,
                        after=f"if (call.refused) *{name} = {null};")

    value = Argument(f"{INTEGER}, intent(in) :: {name}", f"const int *{name}", f"*{name}")
    rules = {
        "int": value,
        "MPI_Count": value,
        "int *": output(f"{INTEGER}, intent(out){kept} :: {name}", "0"),
        "MPI_Count *": output(f"{WIDE_KINDS['MPI_Count']}, intent(out) :: {name}", "0"),
        "int * index": Argument(f"{INTEGER}, intent(out) :: index", "int *index", "index",
                                "*index = MPI_UNDEFINED;",
                                "lwf_count_from_one(*index != MPI_UNDEFINED, index);"),
        "int [] indices": Argument(f"{INTEGER}, intent(out) :: indices(*)", "int *indices",
                                   "indices", "*outcount = 0;",
                                   "lwf_count_from_one(*outcount, indices);"),
        "const lwgrp_parcel []": converted(f"type(lwgrp_parcel), intent(in) :: {name}(..)",
                                           "const CFI_cdesc_t *",
                                           f"lwf_parcels(&call, \"{name}\", {name}, *n)"),
        "lwgrp_parcel **": output(f"type(c_ptr), intent(inout){kept} :: {name}", "NULL"),
        "lwgrp_request []": Argument(f"type(lwgrp_request), intent(inout) :: {name}(n)",
                                     f"lwgrp_request *{name}", name),
        "MPI_Request []": converted(f"type(request_of_mpi), intent(inout) :: {name}(n)",
                                    "MPI_Fint *", f"lwf_mpi_requests(&call, *n, {name})"),
    }
    rule = rules.get(f"{p.type} {name}") or rules.get(p.type)
    if not rule:
        raise Unsupported(f"{call.name}: Fortran has no rule for '{p.type} {name}'")
    return rule


def procedures(calls: list[Call]) -> list[Procedure]:
    def has_counts(call: Call) -> bool:
        return any(p.type == "MPI_Count" or (p.type == "const MPI_Count []"
                   and not call.name.endswith("_c")) for p in call.parameters)

    def has_status(call: Call) -> bool:
        return any(p.type == "MPI_Status *" for p in call.parameters)

    return [Procedure(call, wide, integer_status)
            for call in calls if call.name not in WRITTEN_BY_HAND
            for wide in sorted({False, has_counts(call)})
            for integer_status in sorted({False, has_status(call)})]


def _indented(depth: int, statements: list[str]) -> str:
    """Statements, continued over lines where they are long."""
    margin = "    " * depth
    return "".join(" &\n".join(textwrap.wrap(s, 98, initial_indent=margin,
                                             subsequent_indent=margin + "    ")) + "\n"
                   for s in statements if s)


IERROR = f"{INTEGER}, intent(out), optional :: ierror"


def _interface(procedure: Procedure) -> str:
    dummies: dict[str, str] = {}
    for name, argument in zip(procedure.dummies, procedure.arguments):
        dummies.update(argument.adapter.dummies if argument.adapter else {name: argument.fortran})
    name = procedure.name
    return (_indented(1, [f"subroutine {name}({', '.join([*dummies, 'ierror'])}) bind(C)"])
            + _indented(2, ["import", "implicit none", *dummies.values(), IERROR])
            + _indented(1, [f"end subroutine {name}"]))


def constants(values: dict[str, int]) -> str:
    return "".join(f"integer, parameter, public :: {name} = {value}\n"
                   for name, value in values.items())


def interfaces(calls: list[Call]) -> str:
    """The part of the module before CONTAINS. A plain name takes 64-bit arrays too."""
    specifics = procedures(calls)
    text = "interface\n" + "\n".join(map(_interface, specifics)) + "end interface\n"
    for call in calls:
        own = [s for s in specifics if s.call.name in (call.name, call.name + "_c")]
        if own:
            text += f"\npublic :: {call.name}\n"
        if any(s.specific != call.name for s in own):
            names = ", ".join(s.specific for s in own)
            text += f"interface {call.name}\n{_indented(1, [f'procedure {names}'])}end interface\n"
    return text


def _adapting_procedure(procedure: Procedure) -> str:
    adapters = [a.adapter for a in procedure.arguments if a.adapter]
    actuals = [a.adapter.actual if a.adapter else name
               for name, a in zip(procedure.dummies, procedure.arguments)]
    body = [*(a.fortran for a in procedure.arguments), IERROR, *(a.variable for a in adapters),
            f"call {procedure.name}({', '.join(actuals)}, ierror)", *(a.after for a in adapters)]
    name = procedure.specific
    return (_indented(0, [f"subroutine {name}({', '.join(procedure.dummies)})"])
            + _indented(1, body) + f"end subroutine {name}\n")


def adapters(calls: list[Call]) -> str:
    """The part of the module after CONTAINS."""
    return "\n".join(_adapting_procedure(s) for s in procedures(calls) if s.adapted)


def _block(head: str, statements: list[str]) -> str:
    return f"{head}\n{{\n" + "".join(f"    {s}\n" for s in statements if s) + "}\n"


def _general_way(procedure: Procedure) -> list[str]:
    call, arguments = procedure.call, procedure.arguments

    def turn(p: Parameter) -> int:
        """Arrays are as long as the group, and a buffer's check reads the arrays and the types."""
        return 0 if p == call.group else 2 if p.name in buffers_of(call) else 1

    in_turn = sorted(zip(call.parameters, arguments), key=lambda pair: turn(pair[0]))
    return ["lwf_call call;",
            f"lwf_open(&call, \"{call.name}\", {call.group.name if call.group else 'NULL'}, "
            f"{'true' if call.starts else 'false'});",
            *(a.before for _, a in in_turn),
            "if (!call.refused)",
            f"    call.code = {call.name}({', '.join(a.passed for a in arguments)});",
            *(a.after for a in arguments), "lwf_close(&call, ierror);"]


def _short_way(procedure: Procedure) -> list[str] | None:
    """For a blocking call on simple buffers, where the general way would add a tenth."""
    handles, conditions, passed = [], [], []
    for p, argument in zip(procedure.call.parameters, procedure.arguments):
        passed.append(argument.passed)
        if p.type.endswith("void *"):
            conditions.append(f"lwf_is_simple({p.name})")
            passed[-1] = f"lwf_address({p.name})"
        elif p.type in ("MPI_Datatype", "MPI_Op"):
            handles.append(f"{p.type} c_{p.name} = lwf_known_{p.type[4:].lower()}(*{p.name});")
            conditions.append(f"c_{p.name}")
        elif p.type == "const lwgrp_comm *":
            conditions.append(f"!lwf_is_freed({p.name})")
        elif p.type not in ("int", "MPI_Count"):
            return None
    if not conditions:
        return None
    return [*handles, f"if (__builtin_expect({' && '.join(conditions)}, 1))",
            f"    lwf_return({procedure.call.name}({', '.join(passed)}), ierror);",
            "else", f"    general_{procedure.name}({', '.join(procedure.dummies)});"]


def _c_function(procedure: Procedure) -> str:
    head = f"{procedure.name}({', '.join([*(a.c for a in procedure.arguments), 'int *ierror'])})"
    general, short = _general_way(procedure), _short_way(procedure)
    text = _block(f"__attribute__((noinline)) static void general_{head}", general) if short else ""
    return f"{text}LWGRP_API void {head};\n" + _block(f"void {head}", short or general)


def c_functions(calls: list[Call]) -> str:
    headers = "arrays", "groups", "handles", "messages", "statuses"
    return ("".join(f'#include "{header}.h"\n' for header in headers) + "\n"
            + "\n".join(map(_c_function, procedures(calls))))
