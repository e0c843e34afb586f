"""Run a plain MPI program under the layer, in each of the variants.

The program must succeed and write nothing to standard error. A variant with `light` or `off` has
its report checked, and the others ask for no report. With --reference, that program first runs
without the layer, and both must write the same transcripts. LWGRP_TEST_SEED and LWGRP_TEST_ROUNDS
replace the random program's first two arguments.
"""
import argparse
import os
import tempfile
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from jobs import Launcher, Result, expect, fail, preload, variant_of

# The MPI libraries' usual choices fail where the members of an allgatherv use different datatypes.
# Open MPI's usual MPI_Dist_graph_create sometimes hangs.
SAFE_ALGORITHMS = {"MPIR_CVAR_ALLGATHERV_INTRA_ALGORITHM": "brucks", "OMPI_MCA_coll": "^tuned",
                   "OMPI_MCA_topo": "basic"}


def expect_same_transcripts(plain: Path, layered: Path) -> None:
    paths = sorted(plain.glob("transcript.*"))
    expect(paths, "the program wrote no transcript")
    for path in paths:
        wanted = path.read_text().splitlines()
        lines = (layered / path.name).read_text().splitlines()
        for number, (want, got) in enumerate(zip_longest(wanted, lines)):
            if want != got:
                before = "\n".join(wanted[max(0, number - 12):number])
                fail(f"{path.name} differs in line {number + 1}, after:\n{before}\n"
                     f"without the layer: {want}\nwith it:           {got}")


def run_variant(args: argparse.Namespace, name: str, directory: Path) -> Result:
    launcher = Launcher(args.mpiexec, args.lwgrp_run)
    variant = variant_of(name)
    if args.preload:
        variant = replace(variant, settings=(*variant.settings, preload(args.preload)))
    parts = name.split("+")
    if "light" not in parts and "off" not in parts:
        return launcher.unreported(args.ranks, args.program, directory, variant)
    result, report = launcher.layered(args.ranks, args.program, directory, variant)
    if "off" in parts:
        report.expect_off()
    else:
        report.expect_light(result.out)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Launcher.add_arguments(parser)
    parser.add_argument("--ranks", type=int, required=True)
    parser.add_argument("--variant", action="append", required=True)
    parser.add_argument("--preload")
    parser.add_argument("--reference")
    parser.add_argument("program", nargs="+")
    args = parser.parse_args()
    launcher = Launcher(args.mpiexec, args.lwgrp_run)
    program = args.program

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if args.reference and len(program) > 2:
            program[1] = os.environ.get("LWGRP_TEST_SEED", program[1])
            program[2] = os.environ.get("LWGRP_TEST_ROUNDS", program[2])
        if args.reference:
            os.environ.update(SAFE_ALGORITHMS)
            launcher.plain(args.ranks, [args.reference, *program[1:]], scratch / "plain")
        for variant in args.variant:
            print(f"The variant '{variant}':", flush=True)
            result = run_variant(args, variant, scratch / variant)
            print(result.out, end="", flush=True)
            expect(not result.err, f"the job complained:\n{result.err}")
            if args.reference:
                expect_same_transcripts(scratch / "plain", scratch / variant)


if __name__ == "__main__":
    main()
