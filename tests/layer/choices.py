"""Whose collectives run: by default, by rules, by lwgrp-tune, and on a machine with a GPU."""
import re
from pathlib import Path

from jobs import Variant, expect, variant_of
from scenarios import Setup, expect_visit, main, test

# How often programs/collectives.c calls each. So a sum of these tells which calls it counts.
SHORT_ALLREDUCE, ALLREDUCE_OF_4K, BCAST, BARRIER, ALLTOALLW, ALL = 1, 2, 4, 8, 16, 31


def served_by_lwgrp(setup: Setup, variant: Variant) -> int:
    result, report = setup.launcher.layered(2, [setup.program("collectives")], setup.directory,
                                            variant)
    expect(not result.err, result.err)
    served = int(report.number("collectives"))
    expect(report.values["collectives"] == f"{served} by lwgrp, {ALL - served} by MPI",
           f"{variant} gave {report.lines}")
    return served


def expect_served(setup: Setup, variant: Variant, want: int) -> None:
    got = served_by_lwgrp(setup, variant)
    expect(got == want, f"with {variant}, lwgrp served {got} calls and not {want}")


def by_rules(rules: str, nodes: str = "") -> Variant:
    return Variant(options=(f"--collectives={rules}",), nodes=nodes)


@test
def by_default_lwgrp_serves_some_on_a_node_and_none_between_nodes(setup: Setup) -> None:
    served = served_by_lwgrp(setup, Variant())
    expect(served & (SHORT_ALLREDUCE | ALLTOALLW) == SHORT_ALLREDUCE, f"lwgrp served {served}")
    expect_served(setup, by_rules("lwgrp,auto"), served)
    expect_served(setup, Variant(nodes="ab"), 0)


@test
def rules_apply_in_order_by_name_size_and_placement(setup: Setup) -> None:
    for rules, nodes, want in (
            ("mpi", "", 0),
            ("lwgrp", "ab", ALL),
            ("all=mpi,allreduce:0-4K,alltoallw=lwgrp", "", SHORT_ALLREDUCE + ALLTOALLW),
            ("mpi,allreduce:4K-,bcast:-8", "", ALLREDUCE_OF_4K),
            ("lwgrp,barrier=mpi,allreduce:8-16=mpi", "", ALL - BARRIER - SHORT_ALLREDUCE),
            ("mpi,network.bcast,node.barrier", "", BARRIER),
            ("mpi,network.bcast,node.barrier", "ab", BCAST)):
        expect_served(setup, by_rules(rules, nodes), want)


@test
def no_rule_takes_the_collectives_of_a_light_communicator(setup: Setup) -> None:
    expect_served(setup, Variant(options=("--real=0", "--collectives=mpi")), ALL)


@test
def mpis_collectives_give_plain_mpis_very_bits(setup: Setup) -> None:
    program = [setup.program("bits")]
    want = setup.launcher.plain(5, program, setup.directory).out
    expect(len(want.splitlines()) > 1, f"the program wrote {want!r}")
    got = setup.launcher.unreported(5, program, setup.directory, by_rules("mpi")).out
    expect(got == want, f"with the layer:\n{got}without it:\n{want}")


@test
def reproducible_gives_the_same_bits_on_any_placement(setup: Setup) -> None:
    def bits(variant: str) -> str:
        return setup.launcher.unreported(6, [setup.program("bits")], setup.directory,
                                         variant_of(variant)).out
    expect(bits("lwgrp") != bits("lwgrp+nodes"), "the placement has no effect anyway")
    want = bits("reproducible")
    for variant in ("reproducible+nodes", "reproducible+light+mpi"):
        got = bits(variant)
        expect(got == want, f"{variant} gave:\n{got}and not:\n{want}")


@test
def the_layer_accepts_what_lwgrp_tune_prints(setup: Setup) -> None:
    tune = str(Path(setup.lwgrp_run).with_name("lwgrp-tune"))
    *table, setting = setup.job(tune, "--seconds=1").out.splitlines()
    expect(any("allreduce" in line.lower() for line in table), f"there is no table: {table}")
    expect(re.fullmatch(r"LWGRP_COLLECTIVES=\S+", setting), f"the last line is {setting!r}")
    served_by_lwgrp(setup, Variant((setting,)))


@test
def a_gpus_driver_leaves_real_collectives_to_mpi_unless_forced(setup: Setup) -> None:
    gpu = (setup.preload("libcuda.so.1"),)
    expect_served(setup, Variant(gpu), 0)
    expect(served_by_lwgrp(setup, Variant(gpu, ("--force",))) & SHORT_ALLREDUCE, "--force failed")
    result, report = setup.visit(variant=Variant(gpu, ("--real=0",)))
    expect_visit(report, light=3)
    expect(not result.err, result.err)


@test
def a_gpus_device_file_counts_if_it_can_be_opened(setup: Setup) -> None:
    variant = Variant((setup.preload("liblayer-devices.so"), f"PRETEND_ROOT={setup.directory}"))
    (setup.directory / "dev/dri").mkdir(parents=True)
    (setup.directory / "dev/nvidia1").symlink_to("missing")
    expect(served_by_lwgrp(setup, variant) & SHORT_ALLREDUCE, "a broken link counted as a GPU")
    for name in ("nvidia0", "kfd", "dri/renderD128"):
        device = setup.directory / "dev" / name
        device.touch()
        expect_served(setup, variant, 0)
        device.unlink()


if __name__ == "__main__":
    main()
