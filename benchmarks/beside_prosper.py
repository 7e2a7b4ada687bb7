#!/usr/bin/env python3
"""Time one DSC iteration against ProSper, the library of the thesis's authors, in four settings of the thesis.

Both run on one thread, on the same points. README.md says how to install ProSper.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from PIL import Image
from prosper.em.annealing import LinearAnnealing
from prosper.em.camodels.dsc_et import DSC_ET
from scipy import signal

ROOT = Path(__file__).resolve().parents[1]
RANDOM = np.random.default_rng(0)
ITERATIONS = 40
PROSPER_POINTS = 1000


class Setting(NamedTuple):
    name: str
    points: Any
    elements: int
    preselected: int
    max_active: int
    values: list[int]


def generate_bars() -> Any:
    lines = 10 * np.vstack([np.repeat(np.eye(5), 5, axis=1), np.tile(np.eye(5), 5)])
    values = RANDOM.choice([-2, -1, 0, 1, 2], (1000, 10), p=[0.025, 0.075, 0.8, 0.075, 0.025])
    return values @ lines + RANDOM.normal(0, 2, (1000, 25))


def sample_patches(photographs: list[Path]) -> Any:
    """Return 16 x 16 patches of `photographs`, whitened on the components that hold 95% of their variance."""
    images = [np.asarray(Image.open(path).convert("F")) for path in photographs]
    rows = []
    for n in range(10_000):
        image = images[n % len(images)]
        top, left = RANDOM.integers(0, np.array(image.shape) - 15)
        rows.append(image[top : top + 16, left : left + 16].ravel())
    points = np.array(rows) - np.mean(rows, axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(np.cov(points.T))
    kept = np.cumsum(variances) > 0.05 * variances.sum()
    return points @ (axes[:, kept] / np.sqrt(variances[kept])) @ axes[:, kept].T


def simulate_spike_windows(java: list[str], directory: Path) -> Any:
    """Return windows of 2 ms with 50% overlap, from a simulated single channel at 10 kHz."""
    recording = directory / "wire.dat"
    flags = ["--channels=1", "--rate=10000", "--seconds=20"]
    subprocess.run(
        [*java, "org.spikesort.cli.Main", "simulate", str(recording), *flags], check=True, capture_output=True
    )
    band = signal.butter(3, [400, 4000], "bandpass", fs=10_000, output="sos")
    return np.lib.stride_tricks.sliding_window_view(signal.sosfiltfilt(band, np.fromfile(recording, "<i2")), 20)[::10]


def time_spikesort(setting: Setting, java: list[str], directory: Path) -> Any:
    np.save(directory / "points.npy", setting.points.astype("f4"))
    source = ROOT / "benchmarks/src/main/java/org/spikesort/benchmarks/DscRate.java"
    numbers = [setting.elements, setting.preselected, setting.max_active, ITERATIONS, PROSPER_POINTS, *setting.values]
    command = [*java, str(source), str(directory / "points.npy"), *map(str, numbers)]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def time_prosper(setting: Setting, initial_model: dict[str, Any]) -> tuple[float, dict[str, Any]]:
    """Return ProSper's CPU seconds and result for one unannealed iteration from `initial_model`.

    ProSper evaluates every state in each iteration.
    """
    points = setting.points[:PROSPER_POINTS].astype("f4").astype("f8")
    states = np.array([0.0, *setting.values])
    model = DSC_ET(points.shape[1], setting.elements, setting.preselected, setting.max_active, states=states)
    schedule = LinearAnnealing(1)
    schedule["T"] = 1.0
    schedule["Ncut_factor"] = 0.0
    schedule["anneal_prior"] = False
    parameters = {
        "W": np.reshape(initial_model["W"], (setting.elements, -1)).T,
        "pi": np.array([1 - sum(initial_model["pi"]), *initial_model["pi"]]),
        "sigma": initial_model["sigma"],
    }
    before = time.process_time()
    result = model.step(schedule, parameters, {"y": points})
    return time.process_time() - before, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", nargs="+", type=Path)
    parser.add_argument("--classpath", help="spikesort's classes. Default: those that bin/spikesort builds")
    arguments = parser.parse_args()
    if not arguments.classpath:
        subprocess.run([ROOT / "bin/spikesort", "--version"], check=True)
    classpath = arguments.classpath or str(ROOT / "target/launcher/spikesort.jar")
    java = ["java", "--add-modules=jdk.incubator.vector", f"@{ROOT}/bin/jvm.options", "-cp", classpath]
    print("| Setting | ProSper | spikesort | Ratio | Ratio of the slowest iteration | Difference in pi |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        images = sample_patches(arguments.photographs)
        for setting in [
            Setting("Bars", generate_bars(), 10, 7, 5, [-2, -1, 1, 2]),
            Setting("Images, binary", images, 300, 8, 5, [1]),
            Setting("Images, ternary", images, 300, 8, 5, [-1, 1]),
            Setting("Spikes", simulate_spike_windows(java, Path(name)), 40, 6, 4, [1, 6, 8]),
        ]:
            run = time_spikesort(setting, java, Path(name))
            seconds, result = time_prosper(setting, run["model"])
            prosper_rate = PROSPER_POINTS / seconds
            seconds_per_point = np.diff(run["clock"]) / len(setting.points)
            prior_difference = np.abs(result["pi"][1:] / run["next"]["pi"] - 1).max()
            mean_rate, min_rate = 1 / seconds_per_point.mean(), 1 / seconds_per_point.max()
            rates = f"{prosper_rate:,.0f} | {mean_rate:,.0f} | "
            rates += f"{mean_rate / prosper_rate:.0f} | {min_rate / prosper_rate:.0f}"
            print(f"| {setting.name} | {rates} | {prior_difference:.2%} |", flush=True)


if __name__ == "__main__":
    main()
