"""What --report and --check note of each call. layer/observe has the functions that this calls."""

import re
from typing import List, NamedTuple

from .collectives import root_of, statement_of
from .header import Function
from .routes import Route

KINDS = {"MPI_Comm": "COMMUNICATOR", "MPI_Win": "WINDOW", "MPI_File": "FILE_OBJECT"}

# These may block, beside those whose routes say so, and those that make or free an object.
BLOCKING = (r"Wait(all|any|some)?|Mrecv|Finalize|Buffer_(detach|flush)|Comm_(detach|flush)_buffer"
            r"|Win_(fence|start|complete|wait|set_info|(un)?lock(_all)?|flush(_local)?(_all)?)"
            r"|File_((read|write)\w*|set_(size|info|view|atomicity)|preallocate|seek_shared|sync)")
MAKING_OTHERS = "Win_(create|allocate|allocate_shared|create_dynamic)|File_open"
FREEING = "Comm_(free|disconnect)|Win_free|File_close"
# All members of the parent call one of these, in the order of its collectives.
COMPARED = ("Comm_(dup|dup_with_info|split|split_type|create)|Cart_(create|sub)|Graph_create"
            f"|Dist_graph_create(_adjacent)?|{MAKING_OTHERS}")
# The members of what these make all come from the parent.
INHERITING = f"{COMPARED}|Comm_(idup|idup_with_info|create_group)"


def matches(pattern: str, function: Function) -> bool:
    return re.fullmatch(pattern, function.base_name) is not None


def makes_object(function: Function, route: Route) -> bool:
    return "count_constructor" in route.report or matches(MAKING_OTHERS, function)


def is_guarded(function: Function, route: Route) -> bool:
    """Whether MPI's own function raises a lack of contexts on a parent, as it returns."""
    return (makes_object(function, route) and not matches("Comm_idup.*", function)
            and any(p.type == "MPI_Comm" for p in function.parameters))


def pointed_to(function: Function) -> str:
    """The last object that the function is passed the address of."""
    p = [p for p in function.parameters if p.type[:-2] in KINDS and p.type.endswith(" *")][-1]
    return f"ID_OF({KINDS[p.type[:-2]]}, *{p.name})"


def subject_of(function: Function) -> str:
    """The object that the call is on."""
    if matches(FREEING, function):
        return f"{function.parameters[0].name} ? {pointed_to(function)} : (object_id){{0}}"
    return next((f"ID_OF({KINDS[p.type]}, {p.name})" for p in function.parameters
                 if p.type in KINDS), "{0}")


def operation_of(function: Function, route: Route) -> str:
    named = dict(zip(route.parameters.split(), (p.name for p in function.parameters)))
    role = "SOURCE" if matches("(I|P)?[Rr]ecv(_init)?|M?[Pp]robe", function) else "DESTINATION"
    partners = [f"{{{who}, {named[rank]}, {named[tag]}}}"
                for who, rank, tag in ((role, "peer", "tag"), ("SOURCE", "in_peer", "in_tag"))
                if rank in named]
    if root_of(function):
        partners = [f"{{ROOT, {root_of(function)}, 0}}"]
    listed = f", .partners = {{{', '.join(partners)}}}" if partners else ""
    return f'(operation){{.function = "{function.name}", .on = {subject_of(function)}{listed}}}'


class Observation(NamedTuple):
    flag: str  # under which a wrapper takes this way
    body: List[str]  # empty if there is nothing to note


def checks_before(function: Function, route: Route) -> List[str]:
    names = [p.name for p in function.parameters]
    lines = [f"begin_watch({operation_of(function, route)}, __builtin_return_address(0));"]
    if function.base_name == "Wait":
        lines.append(f"watch_requests(1, {names[0]}, true);")
    elif matches("Wait.+", function):
        lines.append(f"watch_requests({names[0]}, {names[1]}, "
                     f"{str(function.base_name == 'Waitall').lower()});")
    statement = (f'.function = "MPI_{function.base_name}"' if matches(COMPARED, function)
                 else statement_of(function))
    if statement:
        comm = next(p.name for p in function.parameters if p.type == "MPI_Comm")
        lines.append(f"result = compare_with_members({comm}, &(statement){{{statement}}});")
    return lines


def notes_of_success(function: Function, route: Route) -> List[str]:
    lines = []
    if makes_object(function, route):
        parents = [p.name for p in function.parameters
                   if p.type == "MPI_Comm" and matches(INHERITING, function)]
        lines.append(f'note_made("{function.name}", {pointed_to(function)}, '
                     f'{(parents + ["MPI_COMM_NULL"])[0]});')
    if matches("(Comm|Win)_set_name", function):
        lines.append(f"note_name({subject_of(function)}, {function.parameters[1].name});")
    # The functions that take a request by its address have it first.
    requests = [p.name for p in function.parameters[1:]
                if p.type == "MPI_Request *" and p.is_output]
    if matches("Buffer_iflush", function):
        requests = [function.parameters[0].name]
    if requests and not matches("(Wait|Test|Start).*|X_Waitall_enqueue", function):
        lines += ["if (check_is_on)",
                  f"    note_request({operation_of(function, route)}, *{requests[-1]});"]
    return lines


def block(condition: str, lines: List[str]) -> List[str]:
    return [f"if ({condition}) {{", *(f"    {line}" for line in lines), "}"] if lines else []


def observation_of(function: Function, route: Route, call: str) -> Observation:
    """`call` takes the call's route, and counts it for the report."""
    frees = matches(FREEING, function)
    makes = makes_object(function, route)
    is_watched = route.blocks or makes or frees or matches(BLOCKING, function)
    after = notes_of_success(function, route) if function.result == "int" else []
    if not is_watched and not after:
        return Observation("", [])
    body = ["int result = MPI_SUCCESS;"]
    body += block("check_is_on", checks_before(function, route) if is_watched else [])
    if frees:
        body += [f"const object_id freed = {subject_of(function)};",
                 "program_object *taken = begin_freeing(freed);"]
    if "began" in call:
        body.append("const moment began = report_is_on ? now() : 0;")
    body += block("result == MPI_SUCCESS", [f"result = {call};"])
    if frees:
        body.append("end_freeing(freed, taken, result);")
    body += block("result == MPI_SUCCESS", after)
    body += block("check_is_on", ["end_watch();"] if is_watched else [])
    return Observation("is_observed" if route.report or makes or frees else "check_is_on",
                       body + ["return result;"])
