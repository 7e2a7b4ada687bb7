#!/usr/bin/env python3
"""Time each command, the Java API and the Python adapter on inputs of several sizes.

It prints a Markdown table of seconds from start to exit, and of peak resident memory. The inputs are simulated.
It needs Linux and the packages of python/requirements.txt.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage, signal
from scipy.io import wavfile

ROOT = Path(__file__).resolve().parents[1]
ADAPTER_SCRIPT = """import spikeinterface.core, spikesort
spikesort.sort(spikeinterface.core.read_binary("tetrode.dat", 20000, "int16", 4))
"""
# A child process inherits its parent's peak resident memory, so a small intermediate process measures the command.
MEASUREMENT_SCRIPT = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1], shell=True, stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def define_jobs(n: int) -> dict[str, tuple[str, str]]:
    """Return, by job name, its input at scale 1 and its shell command at scale `n`. Jobs use earlier results."""
    probe, tetrode = "16 channels, 30 s", "A tetrode, 60 s"
    return {
        "simulate": (probe, f"spikesort simulate a.dat --channels 16 --seconds {30 * n} --seed 21"),
        "info": (probe, "spikesort info a.dat"),
        "convert": (probe, "spikesort convert a.dat copy.dat"),
        "run": (probe, "spikesort run a.dat --save-model a.model"),
        "run --format phy": (probe, "spikesort run a.dat --format phy --out phy"),
        "validate": (probe, "spikesort validate a.sorted --truth a.truth.csv"),
        "export": (probe, "spikesort export phy"),
        "apply": (probe, "spikesort apply a.model a.dat --out applied"),
        "stream": (probe, "spikesort stream a.model < a.dat"),
        "batch": ("A tetrode, 10 s", "spikesort batch batch*.dat --rate 20000 --n-channels 4"),
        "henze": (tetrode, "spikesort henze hc-1"),
        "Java API": (tetrode, 'java --add-modules jdk.incubator.vector -cp "$JARS:." Example tetrode.dat tetrode.nwb'),
        "Python adapter": (tetrode, f"{sys.executable} adapter.py"),
        "model fit": ("2,000 bars", "spikesort model fit bars.npy --type dsc --elements 10 --out fit"),
        "model infer": ("2,000 bars", "spikesort model infer fit bars.npy --out inferred"),
        "model sample": ("20,000 points", f"spikesort model sample fit --count {20000 * n} --out sampled"),
        "image learn": (
            "1,000 patches",
            f"spikesort image learn noisy.png --elements 30 --patch 8 --patches {1000 * n} --out patches",
        ),
        "image denoise": ("64 x 64", "spikesort image denoise noisy.png denoised.png"),
        "image inpaint": ("64 x 64", "spikesort image inpaint noisy.png whole.png --mask lost.png"),
        "audio learn": ("1 s at 8 kHz", "spikesort audio learn sound.wav --type dsc --elements 30 --out sounds"),
        "audio encode": ("1 s at 8 kHz", "spikesort audio encode sounds sound.wav --out code"),
        "audio denoise": ("1 s at 8 kHz", "spikesort audio denoise sound.wav quiet.wav"),
        "dgae pairs": ("2,000 pairs", f"spikesort dgae pairs noisy.png --count {2000 * n} --out pairs"),
        "dgae train": ("2,000 pairs", f"spikesort dgae train pairs/X.npy pairs/Y.npy --steps {100 * n} --out dgae"),
        "dgae encode": ("2,000 pairs", "spikesort dgae encode dgae pairs/X.npy pairs/Y.npy --out codes.npy"),
        "dgae analogy": ("2,000 pairs", "spikesort dgae analogy dgae pairs/X.npy pairs/Y.npy pairs/X.npy --out D.npy"),
        "bds fit": ("10 x 50 steps", "spikesort bds fit steps.npy --states 2 --switches 2 --out bds"),
        "bds infer": ("10 x 50 steps", "spikesort bds infer bds steps.npy --out switches"),
        "bds sample": ("200 x 50 steps", f"spikesort bds sample bds --sequences {200 * n} --out drawn"),
    }


def measure_command(command: str, directory: Path) -> tuple[float, int]:
    """Run `command` in `directory`. Return its wall time in seconds, and its largest process's peak memory in MB."""
    launcher_directory = ROOT / "target" / "launcher"
    paths = {"PATH": f"{ROOT / 'bin'}:{os.environ['PATH']}", "JARS": f"{launcher_directory}/lib/*"}
    process = subprocess.run(
        [sys.executable, "-S", "-c", MEASUREMENT_SCRIPT, command],
        cwd=directory,
        env=os.environ | paths,
        capture_output=True,
    )
    if process.returncode:
        sys.exit(f"{command} failed:\n{process.stderr.decode()[-2000:]}")
    seconds, kilobytes = process.stdout.split()[-2:]
    return float(seconds), int(kilobytes) // 1024


def write_paired_recording(directory: Path) -> None:
    """Add an intracellular trace of the first neuron to the tetrode recording, as in the Henze data set."""
    extracellular = np.fromfile(directory / "tetrode.dat", "<i2").reshape(-1, 4)
    neurons, samples = np.loadtxt(directory / "tetrode.truth.csv", int, delimiter=",", skiprows=1, usecols=(0, 1)).T
    intracellular = np.random.default_rng(21).integers(-6010, -5990, len(extracellular) + 60, "<i2")
    for sample in samples[neurons == neurons.min()]:
        intracellular[sample : sample + 60] += (8000 * np.hanning(60) ** 2).astype("<i2")
    np.column_stack([extracellular, intracellular[30:-30]]).tofile(directory / "paired.raw")
    measure_command("mkdir hc-1 && spikesort convert paired.raw hc-1/paired.dat --rate 20000 --n-channels 5", directory)


def prepare_inputs(n: int, directory: Path) -> None:
    rng = np.random.default_rng(21)
    measure_command(f"spikesort simulate tetrode.dat --seconds {60 * n} --seed 21", directory)
    for index, part in enumerate(np.fromfile(directory / "tetrode.dat", "<i2").reshape(6 * n, -1)[:n]):
        part.tofile(directory / f"batch{index}.dat")
    write_paired_recording(directory)
    example = re.search(r"```java\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    (directory / "Example.java").write_text(example[1] if example else "")
    measure_command('javac -cp "$JARS" Example.java', directory)
    (directory / "adapter.py").write_text(ADAPTER_SCRIPT)
    # Reproduce the layout of the wheel, with the launcher's jars.
    app = shutil.copytree(ROOT / "python/src/spikesort", directory / "spikesort") / "app"
    app.mkdir()
    for part in ["target/launcher/spikesort.jar", "target/launcher/lib", "bin/jvm.options"]:
        (app / Path(part).name).symlink_to(ROOT / part)

    bars = np.concatenate([np.repeat(np.eye(5), 5, axis=1), np.tile(np.eye(5), 5)])
    np.save(directory / "bars.npy", (rng.random((2000 * n, 10)) < 0.2) @ bars * 10 + rng.normal(0, 2, (2000 * n, 25)))
    side = round(64 * n**0.5)
    blobs = ndimage.gaussian_filter(rng.normal(size=(side, side)), 4) > 0
    Image.fromarray((80 + 90 * blobs + rng.normal(0, 15, blobs.shape)).clip(0, 255).astype("u1")).save(
        directory / "noisy.png"
    )
    Image.fromarray(rng.random(blobs.shape) < 0.5).save(directory / "lost.png")
    pulses = signal.lfilter([1], [1, -1.6, 0.95], rng.random(8000 * n) < 0.01) + rng.normal(0, 0.1, 8000 * n)
    wavfile.write(directory / "sound.wav", 8000, (3000 * pulses).astype("i2"))
    angles = np.cumsum(rng.choice([-0.7, 0.4], (10 * n, 50)), axis=1)
    np.save(
        directory / "steps.npy", np.stack([np.cos(angles), np.sin(angles)], -1) + rng.normal(0, 0.05, (10 * n, 50, 2))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the jobs whose names match, such as 'bds'")
    parser.add_argument("--scales", nargs="+", type=int, default=[1, 10], help="the multiples of the smallest inputs")
    args = parser.parse_args()
    columns = [f"{metric}, x{n}" for metric in ["Seconds", "MB"] for n in args.scales]
    print("| Job | Input | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 2) + "|")
    with tempfile.TemporaryDirectory() as scratch_directory:
        directories = {n: Path(scratch_directory, str(n)) for n in args.scales}
        for n, directory in directories.items():
            directory.mkdir()
            prepare_inputs(n, directory)
        for name, (size, _) in define_jobs(1).items():
            if re.search(args.pattern, name):
                runs = [measure_command(define_jobs(n)[name][1], directory) for n, directory in directories.items()]
                cells = [f"{seconds:.1f}" for seconds, _ in runs] + [str(memory) for _, memory in runs]
                print(f"| {name} | {size} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
