"""The image commands, on files that Pillow writes and reads, and in comparison with scikit-image."""

import json

import numpy as np
import pytest
from conftest import DATA, requires_data, run_spikesort
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps
from skimage import data
from skimage.metrics import peak_signal_noise_ratio as psnr
from skimage.restoration import inpaint_biharmonic


def save_image(path, pixels, **options):
    Image.fromarray(pixels).save(path, **options)
    return path


def read_image(path):
    return np.asarray(Image.open(path))


@requires_data
def test_inpainting_exceeds_biharmonic_psnr(tmp_path):
    house = read_image(DATA / "models/house.png")[96:224, 96:224]
    missing = np.random.default_rng(1).random(house.shape) < 0.8
    mask = save_image(tmp_path / "lost.png", missing)
    run_spikesort(
        "image", "inpaint", save_image(tmp_path / "in.png", house * ~missing), tmp_path / "out.png", "--mask", mask
    )
    filled = read_image(tmp_path / "out.png")
    assert_array_equal(filled[~missing], house[~missing])
    assert psnr(house, filled) > psnr(house / 255, inpaint_biharmonic(house * ~missing, missing)) + 1


@pytest.mark.parametrize("kind", ["16 bits", "translucent colour"])
def test_denoising_preserves_bit_depth_and_alpha(tmp_path, kind):
    clean = (
        data.camera()[100:164, 200:280].astype("u2") * 257 if kind == "16 bits" else data.astronaut()[80:144, 180:260]
    )
    max_value = np.iinfo(clean.dtype).max
    noisy = np.random.default_rng(1).normal(clean, 0.1 * max_value).clip(0, max_value).astype(clean.dtype)
    stored = noisy if kind == "16 bits" else np.dstack([noisy, clean[..., 0]])
    stdout = run_spikesort("image", "denoise", save_image(tmp_path / "in.png", stored), tmp_path / "out.tif").stdout
    out = read_image(tmp_path / "out.tif")
    assert float(stdout.split()[2]) == pytest.approx(0.1 * max_value, rel=0.1)
    assert (out.shape, out.dtype.itemsize) == (stored.shape, stored.dtype.itemsize)
    assert psnr(clean, out if kind == "16 bits" else out[..., :3], data_range=max_value) > psnr(clean, noisy) + 5
    assert kind == "16 bits" or (out[..., 3] == stored[..., 3]).all()


@pytest.mark.parametrize(("mode", "name", "orientation"), [("RGB", "a.JPG", 6), ("L", "a.tif", 7), ("P", "a.gif", 1)])
def test_applies_exif_orientation_and_palette(tmp_path, mode, name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(data.astronaut()[80:100, 180:210]).convert(mode).save(tmp_path / name, exif=exif, subsampling=0)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / name)).convert("RGB"))
    missing = np.zeros(expected.shape[:2], "u1")
    missing[0, 0] = 1
    run_spikesort(
        "image", "inpaint", tmp_path / name, tmp_path / "out.png", "--mask", save_image(tmp_path / "lost.png", missing)
    )
    assert_allclose(np.asarray(Image.open(tmp_path / "out.png").convert("RGB"), int)[1:], expected[1:], atol=2)


def test_learning_whitens_colour_patches_and_saves_a_model(tmp_path):
    photo, out = data.astronaut()[:200, 100:300], tmp_path / "out"
    flags = ("--patch", 4, "--patches", 8000, "--elements", 9, "--iterations", 4, "--json")
    metadata = json.loads(
        run_spikesort("image", "learn", save_image(tmp_path / "a.png", photo), "--out", out, *flags).stdout
    )
    assert (metadata["patch_shape"], np.load(out / "W.npy").shape) == ([3, 4, 4], (9, 48))
    assert read_image(out / "elements.png").shape == (152, 152, 3)
    patches = np.lib.stride_tricks.sliding_window_view(photo / 255, (4, 4), (0, 1)).reshape(-1, 48)
    patches = patches - patches.mean(1, keepdims=True)
    variances = np.linalg.eigvalsh(np.cov(patches.T))[::-1]
    component_count = 1 + np.searchsorted(variances.cumsum(), 0.95 * variances.sum())
    whitened_variances = np.linalg.eigvalsh(np.cov((patches @ np.load(out / "whitening.npy")).T))[::-1]
    assert np.count_nonzero(whitened_variances > 1e-3) == pytest.approx(component_count, abs=1)
    assert_allclose(whitened_variances[whitened_variances > 1e-3], 1, atol=0.3)
