"""Run a Python program under the layer, which lifts the limit on mpi4py's own communicators.

    mpiexec -n 4 python -m lwgrp.run [OPTION]... script.py [ARGUMENT]...
    mpiexec -n 4 python -m lwgrp.run [OPTION]... -m module [ARGUMENT]...

The options are those of lwgrp-run. The layer must be loaded before MPI, so the process starts
again under lwgrp-run, with the same interpreter and the same options for it.
"""
import os
import shutil
import sys
from itertools import takewhile
from pathlib import Path

NAME = "lwgrp.run"


def _interpreter() -> list[str] | None:
    """The interpreter and its options, if it is importing lwgrp only to find this module."""
    if sys.argv[:1] != ["-m"]:
        return None
    *before, module = sys.orig_argv[1:len(sys.orig_argv) - len(sys.argv) + 1]
    # The option -m may be joined to the name, and to options before it, as in -umlwgrp.run.
    if module == NAME:
        flags = before.pop()
    elif module.startswith("-") and module.endswith("m" + NAME):
        flags = module.removesuffix(NAME)
    else:
        return None
    return [sys.executable, *before, *([] if flags == "-m" else [flags[:-1]])]


def _start_again(interpreter: list[str], arguments: list[str]) -> None:
    options = list(takewhile(lambda word: word.startswith("--") and word != "--", arguments))
    program = arguments[len(options):]
    if program[:1] == ["--"]:
        del program[0]
    bundled = Path(__file__).parent / "_layer/bin/lwgrp-run"
    launcher = str(bundled) if bundled.exists() else shutil.which("lwgrp-run")
    if not launcher:
        sys.exit(f"{NAME}: this package was built without the layer, and PATH has no lwgrp-run")
    # With no program, lwgrp-run gives its help or says what is missing.
    os.execv(launcher, [launcher, *options, *(["--", *interpreter, *program] if program else [])])


# Python imports the package before it runs this module, and the package would start MPI. So the
# package imports this module first, and the work is done here.
if _command := _interpreter():
    _start_again(_command, sys.argv[1:])
if __name__ == "__main__":
    sys.exit(f"{NAME}: MPI has already started; use the command `python -m {NAME}`")
