#!/usr/bin/env python3
"""Sort one recording on threads and with `--spark local[2]`, and compare their times and results. For Linux.

It also splits the Spark run's CPU time by stage, into the part that workers do and the part that the driver does.
Its arguments are those of `spikesort run`; without any, three minutes of 384 channels (4 GB) are simulated.
"""

import filecmp
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

LAUNCHER = str(Path(__file__).resolve().parents[1] / "bin/spikesort")
ROLES = {"Executor task l": "workers", "spikesort-worke": "driver's threads", "java": "driver alone"}
COLUMNS = [*ROLES.values(), "JVM and Spark", "tasks", "MB sent", "MB returned"]
STAGE = re.compile(r"[a-z ]+")
JOB = re.compile(r"(\d+) tasks: (\d+) bytes broadcast, (\d+) returned")


def read_thread_seconds(pid: int) -> dict[str, tuple[str, float]]:
    """Return the role and CPU seconds of each thread of process `pid`, by thread ID."""
    threads = {}
    with suppress(OSError):
        for stat in Path(f"/proc/{pid}/task").glob("*/stat"):
            name, _, rest = stat.read_text().partition("(")[2].rpartition(") ")
            ticks = sum(map(int, rest.split()[11:13]))
            threads[stat.parent.name] = ROLES.get(name, "JVM and Spark"), ticks / os.sysconf("SC_CLK_TCK")
    return threads


def measure_run(arguments: list[str], log: Path) -> tuple[float, float, dict[str, dict[str, float]]]:
    """Run `spikesort run` with `arguments`, and return its wall time, its CPU time and the metrics of each stage."""
    stages: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    previous_times: dict[str, tuple[str, float]] = {}
    stage = "starting"
    env = os.environ | {"SPIKESORT_JAVA_OPTS": "-Dspikesort.jobLog=info"}
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    with (
        open(log, "w") as log_writer,
        open(log) as log_reader,
        subprocess.Popen(
            [LAUNCHER, "run", *arguments], env=env, stdout=subprocess.DEVNULL, stderr=log_writer
        ) as process,
    ):
        while process.poll() is None:
            time.sleep(0.1)
            for thread, (role, seconds) in read_thread_seconds(process.pid).items():
                stages[stage][role] += seconds - previous_times.get(thread, (role, 0.0))[1]
                previous_times[thread] = role, seconds
            for line in log_reader.read().splitlines():
                stage = line if STAGE.fullmatch(line) else stage
                if job := JOB.search(line):
                    for column, count, unit in zip(COLUMNS[-3:], job.groups(), [1, 1e6, 1e6], strict=True):
                        stages[stage][column] += int(count) / unit
    if process.returncode != 0:
        sys.exit(log.read_text())
    return time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, stages


def main() -> None:
    subprocess.run([LAUNCHER, "run", "--spark", "local", "--help"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as name:
        directory, arguments = Path(name), sys.argv[1:]
        if not arguments:
            arguments = [str(directory / "dense.dat")]
            size = ["--channels=384", "--cells=400", "--seconds=180"]
            subprocess.run([LAUNCHER, "simulate", *arguments, *size], check=True, stdout=subprocess.DEVNULL)
        arguments += ["--threads=2"]
        spark = measure_run([*arguments, f"--out={directory}/spark", "--spark=local[2]"], directory / "log")
        print("| Stage | " + " | ".join(COLUMNS) + " |\n" + "|---" * (len(COLUMNS) + 1) + "|")
        for stage, metrics in spark[2].items():
            print(f"| {stage} | " + " | ".join(f"{metrics[column]:.1f}" for column in COLUMNS) + " |", flush=True)
        local = measure_run([*arguments, f"--out={directory}/plain"], directory / "log")
        for label, local_seconds, spark_seconds in zip(["Time", "CPU time"], local[:2], spark[:2], strict=True):
            times = f"{local_seconds:.1f} s on threads, {spark_seconds:.1f} s on Spark"
            print(f"{label}: {times}, {spark_seconds / local_seconds:.2f} times as much")
        print(
            "Same spikes:", filecmp.cmp(directory / "plain/spikes.csv", directory / "spark/spikes.csv", shallow=False)
        )


if __name__ == "__main__":
    main()
