"""Writes the simulated inputs of the fixtures into the working directory."""

import math
import random
import struct
import wave
from pathlib import Path


def write_csv(name: str, rows: list[list[float]]) -> None:
    Path(name).write_text("".join(",".join(f"{value:.2f}" for value in row) + "\n" for row in rows))


def write_wav(name: str, samples: list[float]) -> None:
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *(round(value) for value in samples)))


def main() -> None:
    rng = random.Random(1)
    activations = [[rng.random() < 0.3 for _ in range(3)] for _ in range(100)]
    write_csv("points.csv", [[5 * row[i // 2] + rng.gauss(0, 0.5) for i in range(6)] for row in activations])
    patches = [[rng.gauss(0, 1) for _ in range(9)] for _ in range(60)]
    write_csv("x.csv", patches)
    write_csv("y.csv", [row[1 + n % 2 :] + row[: 1 + n % 2] for n, row in enumerate(patches)])
    angle, rotation = 0.0, []
    for _ in range(120):
        angle += 0.5 if rng.random() < 0.7 else -0.8
        rotation.append([math.cos(angle) + rng.gauss(0, 0.02), math.sin(angle) + rng.gauss(0, 0.02)])
    write_csv("rotation.csv", rotation)
    envelope = [max(0, math.sin(2 * math.pi * t / 500)) for t in range(2000)]
    write_wav("tones.wav", [9000 * a * math.sin(t * (0.32, 1.2)[t // 500 % 2]) for t, a in enumerate(envelope)])


if __name__ == "__main__":
    main()
