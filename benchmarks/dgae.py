#!/usr/bin/env python3
"""Time one training step of the gated autoencoder at the thesis's size, against the same step in PyTorch.

Both start from the same weights and take the same batch of 100, in float32, with Nesterov momentum and no dropout, so
their costs must agree at every step. Each time is the minimum over all steps but the first. It needs NumPy and PyTorch.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

ROOT = Path(__file__).resolve().parents[1]
FEATURES, CODES, BATCH_SIZE = 666, 100, 100
STEPS, LEARNING_RATE, MOMENTUM = 6, 0.05, 0.9

# Maps the weight tensor and both images' features to the features of each image, reconstructed from the other.
Gate = Callable[[Any, Any, Any], tuple[Any, Any]]


def reconstruct_by_slices(w: Any, fx: Any, fy: Any) -> tuple[Any, Any]:
    """Map the features through every slice of `w`, then weight the results by the code."""
    from_x = torch.bmm(fx.expand(CODES, -1, -1), w)
    from_y = (fy @ w.view(-1, FEATURES).T).view(BATCH_SIZE, CODES, FEATURES)
    code = torch.sigmoid((from_x * fy).sum(2))
    return torch.einsum("hb,bhi->bi", code, from_y), torch.einsum("hb,hbj->bj", code, from_x)


def reconstruct_by_pairs(w: Any, fx: Any, fy: Any) -> tuple[Any, Any]:
    """Compute each pair's outer product, and its transformation matrix."""
    flat = w.view(CODES, -1)
    code = torch.sigmoid((fx[:, :, None] * fy[:, None, :]).view(BATCH_SIZE, -1) @ flat.T)
    matrices = (code @ flat).view(BATCH_SIZE, FEATURES, FEATURES)
    return torch.bmm(matrices, fy[:, :, None])[:, :, 0], torch.bmm(fx[:, None, :], matrices)[:, 0]


def time_pytorch(arrays: dict[str, Any], gate: Gate) -> Any:
    """Return a row of cost, seconds and CPU seconds for each step."""
    x, y = (torch.tensor(arrays[name]) for name in "XY")
    u, v = (torch.tensor(arrays[name], requires_grad=True) for name in "UV")
    w = torch.tensor(arrays["W"].reshape(CODES, FEATURES, FEATURES), requires_grad=True)
    bx, by, cx, cy = (torch.zeros(FEATURES, requires_grad=True) for _ in range(4))
    optimiser = torch.optim.SGD(
        [u, v, w, bx, by, cx, cy], lr=LEARNING_RATE, momentum=MOMENTUM, nesterov=True, fused=True
    )
    rows = []
    for _ in range(STEPS):
        start, cpu = time.perf_counter(), time.process_time()
        optimiser.zero_grad()
        reconstructed_x, reconstructed_y = gate(w, x @ u.T + bx, y @ v.T + by)
        cost = ((reconstructed_x @ u + cx - x).square().mean() + (reconstructed_y @ v + cy - y).square().mean()) / 2
        cost.backward()
        optimiser.step()
        rows.append((cost.item(), time.perf_counter() - start, time.process_time() - cpu))
    return np.array(rows)


def time_spikesort(arrays: dict[str, Any], threads: int) -> Any:
    """Return the rows of `time_pytorch` for spikesort, in a JVM with the command's flags."""
    with tempfile.TemporaryDirectory() as directory:
        for name, array in arrays.items():
            np.save(Path(directory) / name, array)
        command = ["java", f"@{ROOT}/bin/jvm.options", "--add-modules=jdk.incubator.vector"]
        command += ["-cp", f"{ROOT}/benchmarks/target/runnable/*", "org.spikesort.benchmarks.DgaeStep"]
        command += [directory, str(threads), str(STEPS), str(LEARNING_RATE), str(MOMENTUM)]
        return np.loadtxt(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines())


def main() -> None:
    """Build the benchmarks, and print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    threads = parser.parse_args().threads
    build = ["mvn", "-B", "-q", "package", "-Pbenchmarks", "-Dmaven.test.skip=true", "-pl", "benchmarks", "-am"]
    subprocess.run(build, check=True, cwd=ROOT)
    torch.set_num_threads(threads)
    random = np.random.default_rng(0)
    filters = (FEATURES, FEATURES, FEATURES**-0.5)
    sizes = {"X": (BATCH_SIZE, FEATURES, 1), "Y": (BATCH_SIZE, FEATURES, 1), "U": filters, "V": filters}
    sizes["W"] = (CODES, FEATURES**2, 1 / FEATURES)
    arrays = {name: random.standard_normal(size[:2], dtype=np.float32) * size[2] for name, size in sizes.items()}
    runs = {"spikesort": time_spikesort(arrays, threads)}
    for gate in (reconstruct_by_slices, reconstruct_by_pairs):
        label = gate.__name__.removeprefix("reconstruct_").replace("_", " ")
        runs[f"PyTorch {torch.__version__}, {label}"] = time_pytorch(arrays, gate)
    print(f"| A step on {threads} threads | Seconds | CPU seconds | First cost | Last cost |\n|---|---|---|---|---|")
    for name, rows in runs.items():
        print(f"| {name} | {rows[1:, 1].min():.2f} | {rows[1:, 2].min():.2f} | {rows[0, 0]:.5f} | {rows[-1, 0]:.5f} |")
    for rows in runs.values():
        np.testing.assert_allclose(rows[:, 0], runs["spikesort"][:, 0], rtol=1e-4)


if __name__ == "__main__":
    main()
