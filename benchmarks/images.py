"""Scores `image denoise` and `image inpaint` through 8-bit PNG files, against BM3D and biharmonic inpainting."""

import argparse
import importlib.util
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.restoration import inpaint_biharmonic

LAUNCHER = Path(__file__).resolve().parents[1] / "bin" / "spikesort"
Pixels = NDArray[np.float64]


def format_psnr(clean: Pixels, estimate: Pixels) -> str:
    return f"{10 * np.log10(255**2 / np.mean((estimate.clip(0, 255).round() - clean) ** 2)):.2f}"


def restore_image(command: str, degraded: Pixels, missing: NDArray[np.bool_] | None = None) -> tuple[Pixels, str]:
    """Returns the output of `spikesort image <command>` on `degraded`, and its CPU seconds."""
    with tempfile.TemporaryDirectory() as directory:
        Image.fromarray(degraded.astype("u1")).save(f"{directory}/in.png")
        command_line = [str(LAUNCHER), "image", command, "in.png", "out.png"]
        if missing is not None:
            Image.fromarray(missing).save(f"{directory}/lost.png")
            command_line += ["--mask", "lost.png"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command_line, cwd=directory, check=True, capture_output=True)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        return np.asarray(Image.open(f"{directory}/out.png"), float), f"{seconds:.0f}"


def score_bm3d(clean: Pixels, noisy: Pixels, sigma: float) -> str:
    if importlib.util.find_spec("bm3d") is None:
        return ""
    bm3d = importlib.import_module("bm3d")
    return format_psnr(clean, 255 * (bm3d.bm3d if clean.ndim == 2 else bm3d.bm3d_rgb)(noisy / 255, sigma / 255))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "images", nargs="+", type=Path, help="clean, with 8 bits; the central 256 x 256 pixels are used"
    )
    parser.add_argument("--sigmas", nargs="*", type=float, default=[15, 25, 50])
    args = parser.parse_args()
    print("| Image | Damage | spikesort, dB | Peer, dB | CPU seconds |\n|---|---|---|---|---|")
    for file in args.images:
        image = np.asarray(Image.open(file), float)
        top, left = (max(0, (side - 256) // 2) for side in image.shape[:2])
        clean = image[top : top + 256, left : left + 256]
        random = np.random.default_rng(0)
        missing = random.random(clean.shape[:2]) < 0.8
        masked = clean.copy()
        masked[missing] = 0
        restored, seconds = restore_image("inpaint", masked, missing)
        biharmonic = 255 * inpaint_biharmonic(masked / 255, missing, channel_axis=2 if clean.ndim == 3 else None)
        scores = f"{format_psnr(clean, restored)} | {format_psnr(clean, biharmonic)}"
        print(f"| {file.stem} | 80% lost | {scores} | {seconds} |", flush=True)
        for sigma in args.sigmas:
            noisy = random.normal(clean, sigma).round().clip(0, 255)
            restored, seconds = restore_image("denoise", noisy)
            scores = f"{format_psnr(clean, restored)} | {score_bm3d(clean, noisy, sigma)}"
            print(f"| {file.stem} | {sigma:g} | {scores} | {seconds} |", flush=True)


if __name__ == "__main__":
    main()
