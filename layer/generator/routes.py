"""The classes of MPI function: how a wrapper chooses between the layer and MPI.

The fields of a route are C, in which these stand for parts of the call:

    {0}, {1}, ...  one argument       {args}  all of them      {name}  the function's name
    {last}         the last one       {rest}  all but the communicator
    {comm}         the communicator   {real}  the call of MPI's own function
"""

from typing import NamedTuple


class Route(NamedTuple):
    # For a light communicator, whose record is `light`. The wrapper raises the result.
    serve: str = ""
    # Whether `serve` also takes MPI_COMM_WORLD and MPI_COMM_SELF.
    with_world: bool = False
    # A condition, and what to return under it. That raises its own errors.
    when: str = ""
    then: str = ""
    # A statement that runs before a call that is left to MPI, and what that call returns.
    before: str = ""
    real: str = "{real}"
    # For a call that needs a real communicator: how the stand-in is opened and closed.
    stand_in: str = ""
    companion: bool = False
    # What the report counts, given the time `began` and the result {call}.
    report: str = ""
    # Whether the wrapper refuses NULL for each output that is a single value.
    checks_outputs: bool = True


UNWRAPPED = Route()

MEET = "if (layer_is_on)\n        meet_on({comm});"
TURN = "give_turn();"
MAKES = "count_constructor(began, {call}, {made})"
FREES = "count_free(began, {call})"
INSIDE_MPI = "(depth_in_mpi++, leave_mpi({real}))"


def local(function: str, real: str = "{real}") -> Route:
    """A call on a communicator that involves no other process."""
    return Route(serve=f"{function}(light, {{rest}})", real=real)


def after(hook: str) -> str:
    """MPI serves the call, and then the layer takes note of it."""
    return f"layer_is_on ? {hook} : {{real}}"


def constructor(call: str, before: str = MEET) -> Route:
    return Route(serve=call, with_world=True, before=before, report=MAKES)


def destructor(function: str, before: str = "") -> Route:
    return Route(serve=f"{function}(light, {{0}})", before=before, report=FREES)


def on_request(call: str, real: str = "{real}", before: str = "", handle: str = "*{0}") -> Route:
    """A call on one request, which `handle` gives."""
    is_given = f"{handle[1:]} && " if handle.startswith("*") else ""
    return Route(when=f"{is_given}is_light_request({handle})", then=call, real=real, before=before)


def on_requests(call: str) -> Route:
    return Route(when="concerns_layer({0}, {1})", then=call)


def while_on(call: str, condition: str = "") -> Route:
    """A call that the layer takes over whatever its arguments are."""
    return Route(when=f"layer_is_on && {condition}" if condition else "layer_is_on", then=call)


def conversion(condition: str, value: str) -> Route:
    return Route(when=condition, then=value)


# A lone communicator gives the same answer, or the same error, as any light one would.
ON_LONE = Route(serve="from_mpi({real_on_lone})", checks_outputs=False)

UNSERVED = Route(serve='REFUSE(MPI_ERR_UNSUPPORTED_OPERATION, "a light communicator does not have '
                 'this extension of MPI; use lwgrp-run --off")', checks_outputs=False)
