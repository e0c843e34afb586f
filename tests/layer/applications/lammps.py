"""LAMMPS with long-range forces, and with two partitions that trade their temperatures."""
import re

from .application import HERE, Application, Job

ROW = re.compile(r"^ *\d+(?: +-?\d[\d.e+-]*)+ *$", re.MULTILINE)


def command(job: Job, timed_steps: int, heat: str, run: str) -> list[str]:
    job.write("input", f"variable cells equal {10 if job.timed else 6}",
              f"variable steps equal {timed_steps if job.timed else 60}", f"variable heat {heat}",
              f"include {HERE / 'salt.lmp'}", run)
    return ["lmp", "-in", "input"]


def prepare_long_range(job: Job) -> list[str]:
    return command(job, 760, "equal 1.5", "run ${steps}")


def prepare_partitions(job: Job) -> list[str]:
    return [*command(job, 400, "world 1.5 1.55", "temper ${steps} 20 ${heat} thermostat 31 41"),
            "-partition", f"2x{job.ranks // 2}"]


def judge(job: Job, _out: str) -> list[float]:
    """The first rows of each log's table. The motion is chaotic, so later ones may differ."""
    return [float(word) for log in sorted(job.directory.glob("log.lammps*"))
            for row in ROW.findall(log.read_text())[:4]
            for word in row.split()]


APPLICATIONS = [Application("lammps-pppm", ("openmpi",), prepare_long_range, judge),
                Application("lammps-partitions", ("openmpi",), prepare_partitions, judge)]
