"""Writes the C of one wrapper from its route."""

from typing import List

from .header import Function
from .observed import is_guarded, observation_of
from .routes import Route

SINGLE_OUTPUTS = ("int *", "MPI_Comm *", "MPI_Request *", "MPI_Message *", "MPI_Group *",
                  "MPI_Info *", "MPI_Errhandler *")


def parameter_list(function: Function) -> str:
    return ", ".join(parameter.declaration for parameter in function.parameters) or "void"


def argument_list(function: Function) -> str:
    return ", ".join(parameter.name for parameter in function.parameters)


class Wrapper:
    def __init__(self, function: Function, route: Route) -> None:
        self.function = function
        self.route = route
        self.names = [parameter.name for parameter in function.parameters]
        values = [p.name for p in function.parameters if p.type == "MPI_Comm"]
        pointers = [p.name for p in function.parameters if p.type == "MPI_Comm *"]
        self.made = pointers[-1] if pointers else ""
        # MPI_Comm_free and its like are passed the address of their communicator.
        self.comm = values[0] if values else f"*{self.made}"

    def real_call(self, comm: str) -> str:
        arguments = (comm if name == self.comm else name for name in self.names)
        role = "guard" if is_guarded(self.function, self.route) else "real"
        return f"{self.helper(role)}({', '.join(arguments)})"

    def expand(self, template: str, call: str = "") -> str:
        named = dict(zip(self.route.parameters.split(), self.names))
        return template.format_map(dict(
            named, args=argument_list(self.function),
            first="".join(self.names[:1]), last="".join(self.names[-1:]),
            rest=", ".join(name for name in self.names if name != self.comm), comm=self.comm,
            made=self.made, name=f'"{self.function.name}"', real=self.real_call(self.comm),
            real_on_lone=self.real_call("lone_comm"), real_on_loan=self.real_call("l.comm"),
            function=f"real_{self.function.short_name}", serve=self.call_of("serve"),
            lower=self.function.base_name.lower(),
            large="_c" if self.function.name.endswith("_c") else "", call=call))

    def definition(self, prefix: str, name: str, body: List[str]) -> str:
        head = f"{prefix}{self.function.result} {name}({parameter_list(self.function)})"
        return head + "\n{\n" + "".join(f"    {line}\n" for line in body) + "}\n"

    def helper(self, role: str) -> str:
        return f"{role}_{self.function.short_name}"

    def call_of(self, role: str) -> str:
        return f"{self.helper(role)}({argument_list(self.function)})"

    def required_outputs(self) -> List[str]:
        # Arrays of weights are declared as pointers, since they may be special constants.
        return [p.name for p in self.function.parameters
                if self.route.checks_outputs and p.is_output and p.type in SINGLE_OUTPUTS
                and f"*{p.name}" != self.comm and not p.name.endswith("weights")]

    def operands(self) -> str:
        def named(kind: str, null: str, count: int) -> str:
            names = [p.name for p in self.function.parameters if p.type == kind]
            return ", ".join((names + [null] * count)[:count])
        types, op = named("MPI_Datatype", "MPI_DATATYPE_NULL", 2), named("MPI_Op", "MPI_OP_NULL", 1)
        return f"(operands){{{{{types}}}, {op}}}"

    def serving_body(self) -> List[str]:
        route, name = self.route, self.expand("{name}")
        find = "find_communicator" if route.also or "{serve}" in route.before else "find_light"
        body = [f"communicator *light = {find}({self.comm});", "if (!light)",
                f"    return raise_for_freed({name});"]
        for output in self.required_outputs():
            body += [f"if (!{output})",
                     f'    return raise_on(light, {name}, refuse_null("{output}"));']
        if not route.blocks:
            return body + [f"return conclude(light, {name}, {self.expand(route.serve)});"]
        return body + ["blocking_call call;", f"begin_blocking(&call, light, {self.operands()});",
                       f"return conclude_blocking(&call, light, {name}, "
                       f"{self.expand(route.serve)});"]

    def routing_body(self) -> List[str]:
        route = self.route
        body = ["earn_credit();"] if route.earns else []
        if route.serve:
            is_given = f"{self.made} && " if self.comm.startswith("*") else ""
            also = f" || {self.expand(route.also)}" if route.also else ""
            body += [f"if ({is_given}is_light_comm({self.comm}){also})",
                     f"    return {self.call_of('serve')};"]
        if route.when:
            body += [f"if ({self.expand(route.when)})", f"    return {self.expand(route.then)};"]
        if route.before:
            body.append(self.expand(route.before))
        return body + [f"return {self.expand(route.real)};"]

    def guarding_body(self) -> List[str]:
        call = self.call_of("real")
        return ["if (!report_is_on)", f"    return {call};",
                f"const bool is_replaced = begin_guard({self.comm});",
                f'return end_guard(is_replaced, "{self.function.name}", {self.comm}, {call}, '
                f"{self.made or 'NULL'});"]

    def text(self) -> str:
        """The light path is a function of its own, so that a call for MPI needs no stack frame."""
        parts = []
        if is_guarded(self.function, self.route):
            parts.append(self.definition("static ", self.helper("guard"), self.guarding_body()))
        if self.route.serve:
            parts.append(self.definition("OUT_OF_LINE ", self.helper("serve"), self.serving_body()))
        body = self.routing_body()
        routed = self.call_of("route")
        observation = observation_of(self.function, self.route,
                                     self.expand(self.route.report or "{call}", routed))
        if observation.body:
            parts.append(self.definition("INLINED ", self.helper("route"), body))
            parts.append(self.definition("COLD ", self.helper("observe"), observation.body))
            body = [f"return {observation.flag} ? {self.call_of('observe')} : {routed};"]
        parts.append(self.definition("", self.helper("wrap"), body))
        return "\n".join(parts)
