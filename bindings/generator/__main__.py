"""Run from the folder bindings, as python3 -m generator COMMAND."""
from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import coverage, cpp, fortran, python
from .headers import Call, Unsupported, read_calls, read_constants

ROOT = Path(__file__).resolve().parents[2]


def files_of(language: str, calls: list[Call]) -> dict[str, str]:
    if language == "fortran":
        return {"interfaces.inc": fortran.interfaces(calls), "calls.c": fortran.c_functions(calls),
                "adapters.inc": fortran.adapters(calls),
                "constants.inc": fortran.constants(read_constants(ROOT / "include"))}
    if language == "python":
        frame = (ROOT / "bindings/python/core/_core.pyi.in").read_text(encoding="utf-8")
        return {"methods.c": python.c_methods(calls), "lwgrp/_core.pyi": python.hints(calls, frame)}
    return {cpp.FILE: cpp.collectives(calls)}


def check(calls: list[Call]) -> list[str]:
    problems = coverage.missing(calls, ROOT)
    if (ROOT / "include" / cpp.FILE).read_text(encoding="utf-8") != cpp.collectives(calls):
        problems.append(f"include/{cpp.FILE} is out of date. "
                        "In the folder bindings, run: python3 -m generator cpp ../include")
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m generator")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check", help="fail if a language lacks a public call")
    for language in "fortran", "cpp", "python":
        command = commands.add_parser(language, help="write that language's generated files")
        command.add_argument("directory", type=Path)
    options = parser.parse_args()

    calls = read_calls(ROOT / "include")
    if options.command == "check":
        if problems := check(calls):
            sys.exit("\n".join(problems))
        print(f"Fortran, C++ and Python have all {len(calls)} public calls.")
        return
    for name, text in files_of(options.command, calls).items():
        path = options.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


try:
    main()
except Unsupported as error:
    sys.exit(str(error))
