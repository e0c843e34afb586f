"""Writes the functions that the front exports. layer/front/entries.h says how they work."""

from typing import List

from .header import Function
from .languages import Routines
from .wrappers import argument_list, parameter_list

OPENING = """#include "base/loaded.h"
#include "base/mpi_headers.h"
#include "front/entries.h"

#define EXPORTED __attribute__((visibility("default")))
"""


def entry_point(function: Function, name: str) -> str:
    parameters = f"({parameter_list(function)})"
    jump = f"{'' if function.result == 'void' else 'return '}to_{name}({argument_list(function)});"
    return f"""#undef {name}
static {function.result} first_{name}{parameters};
static __typeof__(first_{name}) *to_{name} = first_{name};
static {function.result} first_{name}{parameters}
{{
    bind_to_mpi();
    {jump}
}}
EXPORTED __typeof__(first_{name}) {name};
{function.result} {name}{parameters}
{{
    {jump}
}}
"""


def front_source(wrapped: List[Function], routines: Routines) -> str:
    parts = [OPENING]
    rows = []
    for f in wrapped:
        parts += [entry_point(f, f.name), entry_point(f, f"P{f.name}")]
        rows.append(f'{{"wrap_{f.short_name}", &to_P{f.name}, "P{f.name}", &to_{f.name}}}')
    for f, (name, *aliases) in routines.items():
        parts.append(entry_point(f, name) + "".join(
            f'EXPORTED __typeof__({name}) {alias} __attribute__((alias("{name}")));\n'
            for alias in aliases))
        rows.append(f'{{"wrap_{f.name}", &to_{name}, NULL, NULL}}')
    table = "".join(f"    {row},\n" for row in rows)
    return "\n".join([*parts, f"const entry entries[] = {{\n{table}}};",
                      "const size_t entry_count = sizeof entries / sizeof *entries;\n"])
