"""`benchmarks/hybrid.py` adds a recording's own waveforms at known times, and scores the sorter on them."""

import json
import subprocess
import sys

import numpy as np
import pandas
from conftest import LAUNCHER, ROOT, get_info, run_spikesort


def test_hybrid_differs_from_input_only_at_true_spikes_and_is_sortable(tmp_path):
    source, output_directory = tmp_path / "probe.dat", tmp_path / "out"
    run_spikesort("simulate", source, "--channels", 16, "--cells", 5, "--seconds", 15)
    source_bytes = source.read_bytes()

    command = [sys.executable, ROOT / "benchmarks" / "hybrid.py", source, "--out", output_directory]
    process = subprocess.run([*command, "--neurons", "3", "--launcher", LAUNCHER], capture_output=True, text=True)

    assert process.returncode == 0, process.stderr
    assert source.read_bytes() == source_bytes
    hybrid = output_directory / "hybrid-1"
    metadata = get_info(hybrid / "recording.dat")
    assert metadata.positions_um == get_info(source).positions_um
    neurons, truth = pandas.read_csv(hybrid / "neurons.csv"), pandas.read_csv(hybrid / "truth.csv")
    origins = pandas.read_csv(output_directory / "background/spikesort/units.csv").loc[neurons["source_unit"]]
    assert list(origins["label"]) == ["good"] * 3
    assert (origins["peak_channel"].values != neurons["peak_channel"].values).all()
    assert (neurons["end_s"] - neurons["start_s"] < 5).sum() == 1

    samples_per_ms = round(metadata.rate_hz / 1000)
    added = (np.fromfile(hybrid / "recording.dat", "<i2") - np.frombuffer(source_bytes, "<i2")).reshape(-1, 16)
    for neuron in neurons.itertuples():
        samples = truth["sample"][truth["unit"] == neuron.unit].values
        assert np.diff(samples).min() >= 3 * samples_per_ms - 1
        peaks = np.abs(added[samples, neuron.peak_channel]) / neuron.peak_counts
        assert 0.85 < np.median(peaks) < 1.1
        assert peaks.min() > 0.4
    windows = truth["sample"].values[:, None] + np.arange(-2 * samples_per_ms - 1, 4 * samples_per_ms + 1)
    assert not np.delete(added, windows.ravel(), axis=0).any()

    score = json.loads(
        run_spikesort("validate", hybrid / "spikesort", "--truth", hybrid / "truth.csv", "--json").stdout
    )
    expected_accuracy = np.mean([cell["accuracy"] for cell in score["cells"]])
    assert expected_accuracy > 0.8
    assert f"| hybrid-1 | spikesort | {expected_accuracy:.3f} |" in process.stdout
