"""Reads the functions that a preprocessed mpi.h declares."""

import re
from typing import List, NamedTuple, Tuple


class Parameter(NamedTuple):
    declaration: str  # as the header has it, such as "const int dims[]"
    name: str
    type: str  # with no const, and with a star for an array, such as "int *"

    @property
    def is_output(self) -> bool:
        """Whether it points to one value that the function writes."""
        return (self.type.count("*") == 1 and "[" not in self.declaration
                and "const" not in self.declaration)

    @property
    def is_handle(self) -> bool:
        """Whether it is a communicator, a request or a message, or points to such."""
        return re.fullmatch(r"MPI_(Comm|Request|Message)( \*)?", self.type) is not None


class Function(NamedTuple):
    name: str
    result: str
    parameters: Tuple[Parameter, ...]

    @property
    def short_name(self) -> str:
        """What follows `real_` in the name by which the layer calls MPI's own function."""
        return self.name.replace("MPIX_", "X_").replace("MPI_", "")

    @property
    def base_name(self) -> str:
        """The name that the table uses, which the form with large counts shares."""
        return re.sub(r"_c$", "", self.short_name)


def read_parameter(text: str) -> Parameter:
    declaration = " ".join(text.split())
    match = re.fullmatch(r"(.*?)(\w+) ?((?:\[\w*\])*)", declaration)
    if not match or not match[1]:
        return Parameter(declaration, "", declaration)
    stars = "*" * (match[1].count("*") + match[3].count("["))
    base = re.sub(r"\bconst\b|\*", "", match[1]).strip()
    return Parameter(declaration, match[2], f"{base} {stars}".strip())


def read_functions(source: str) -> List[Function]:
    """Give the functions in the order of their names. A name in capitals is that of a callback."""
    declarations = re.finditer(r"\b(\w+)\s+(MPIX?_[A-Z]_?[a-z]\w*)\s*\(([^()]*)\)", source)
    functions = {
        match[2]: Function(match[2], match[1], tuple(
            read_parameter(text) for text in match[3].split(",") if text.strip() != "void"))
        for match in declarations}
    return [functions[name] for name in sorted(functions)]
