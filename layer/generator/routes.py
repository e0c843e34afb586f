"""The classes of MPI function: how a wrapper chooses between the layer and MPI.

The fields of a route are C, in which these stand for parts of the call:

    {first}, {last}  one argument       {args}  all of them      {name}  the function's name
    {comm}           the communicator   {rest}  all but the communicator
    {made}           the new one        {real}  the call of MPI's own function
    {tag}, ...       a named argument   {serve} the call of the function that holds `serve`
"""

from typing import NamedTuple

from .header import Function


class Route(NamedTuple):
    # For a light communicator, whose record is `light`. The wrapper raises the result.
    serve: str = ""
    # A condition under which `serve` takes a real communicator too.
    also: str = ""
    # Whether `serve` may wait, so that another thread could free its arguments meanwhile.
    blocks: bool = False
    # Whether it is a send or a collective, which earns credit.
    earns: bool = False
    # A condition, and what to return under it. That raises its own errors.
    when: str = ""
    then: str = ""
    # A statement that runs before a call that is left to MPI, and what that call returns.
    before: str = ""
    real: str = "{real}"
    # What the report counts, given the time `began` and the result {call}.
    report: str = ""
    # Whether the wrapper refuses NULL for each output that is a single value.
    checks_outputs: bool = True
    # The names by which the fields above know the first parameters.
    parameters: str = ""


UNWRAPPED = Route()

MEET = "meet_on({comm});"
TURN = "give_turn();"
MAKES = "count_constructor(began, {call}, {made})"
FREES = "count_free(began, {call})"
MAKES_WITH_OTHER_JOB = MAKES.replace("began", "UNTIMED")
FILE_CALL = "(is_in_file_call = true, leave_file_call({real}))"


def local(function: str, real: str = "{real}") -> Route:
    """A call on a communicator that involves no other process."""
    return Route(serve=f"{function}(light, {{rest}})", real=real)


def after(hook: str) -> str:
    """MPI serves the call, and then the layer takes note of it."""
    return f"layer_is_on ? {hook} : {{real}}"


def constructor(call: str, decision: str = "vote(&v, {name}, {comm})",
                then: str = "after_constructor") -> Route:
    """On a real parent, `decision` says whether MPI makes the communicator."""
    return Route(serve=call, blocks=True, report=MAKES, real=then + "(&v, {real}, {made})",
                 before=f"verdict v;\n    if (!{decision})\n"
                 "        return v.error != MPI_SUCCESS ? v.error : {serve};")


def destructor(function: str, before: str = "") -> Route:
    return Route(serve=f"{function}(light, {{made}})", before=before, report=FREES,
                 real="free_with_record({function}, {made})")


def on_loan(purpose: str, end: str) -> Route:
    """A call that needs a real communicator. `end` gets the loan `l`, and MPI's result."""
    return Route(real=end, before="loan l;\n"
                 f"    const int failure = borrow(&l, {{name}}, {{comm}}, {purpose});\n"
                 "    if (failure != MPI_SUCCESS)\n        return failure;")


def on_request(call: str, real: str = "{real}", before: str = "",
               handle: str = "*{first}") -> Route:
    """A call on one request, which `handle` gives."""
    is_given = f"{handle[1:]} && " if handle.startswith("*") else ""
    return Route(when=f"{is_given}is_light_request({handle})", then=call, real=real, before=before)


def on_requests(call: str) -> Route:
    return Route(when="concerns_layer({count}, {requests})", then=call)


def while_on(call: str, condition: str = "") -> Route:
    """A call that the layer takes over whatever its arguments are."""
    return Route(when=f"layer_is_on && {condition}" if condition else "layer_is_on", then=call)


def conversion(condition: str, value: str) -> Route:
    return Route(when=condition, then=value)


# A lone communicator gives the same answer, or the same error, as any light one would.
ON_LONE = Route(serve="from_mpi({real_on_lone})", checks_outputs=False)


def refusing_light_handles(function: Function) -> Route:
    """For a function that the layer cannot serve, or does not know. Real handles go on to MPI.

    A handle that is passed by its address may be an output, with any value in it. It counts as an
    input only if the function has no other.
    """
    handles = [(i, p) for i, p in enumerate(function.parameters) if p.is_handle]
    inputs = [(i, p) for i, p in handles if not p.is_output] or handles[:1]
    tests = []
    for i, p in inputs:
        kind = p.type.split()[0][len("MPI_"):].lower()
        counts = [c.name for c in function.parameters[:i] if c.type == "int"]
        if "[" in p.declaration and kind == "request" and counts:
            tests.append(f"has_light_request({counts[-1]}, {p.name})")
        elif "*" in p.type:
            tests.append(f"({p.name} && is_light_{kind}(*{p.name}))")
        else:
            tests.append(f"is_light_{kind}({p.name})")
    comm = next((p.name for _, p in inputs if p.type == "MPI_Comm"), "MPI_COMM_NULL")
    return Route(when=" || ".join(tests), then=f"refuse_light_handle({{name}}, {comm})")
