"""Fixtures and helpers that run the command and locate the public data."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas
import pynwb
import pytest
from numpy.testing import assert_allclose

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
LAUNCHER = ROOT / "bin" / "spikesort"

requires_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"the public data directory {DATA} does not exist")


def run_spikesort(*args, expected_status=0, **options):
    process = subprocess.run([LAUNCHER, *map(str, args)], capture_output=True, text=True, **options)
    assert process.returncode == expected_status, process.stderr
    return process


def get_info(*args):
    return SimpleNamespace(**json.loads(run_spikesort("info", *args, "--json").stdout))


def validate_result(directory):
    """Asserts that the NWB file in `directory` is valid and matches the CSV files. Returns the spikes and run.json."""
    assert pynwb.validate(path=directory / "sorting.nwb") == []
    spikes, units = pandas.read_csv(directory / "spikes.csv"), pandas.read_csv(directory / "units.csv")
    with pynwb.NWBHDF5IO(directory / "sorting.nwb") as io:
        table = io.read().units
        assert list(table.id[:]) == list(units.unit)
        assert list(table["label"][:]) == list(units.label)
        assert list(table["label_reason"][:]) == list(units.label_reason.fillna(""))
        for unit in units.unit:
            assert_allclose(table.get_unit_spike_times(unit), spikes.time_s[spikes.unit == unit], atol=6e-7, rtol=0)
    assert spikes["sample"].is_monotonic_increasing
    return spikes, json.loads((directory / "run.json").read_text())


def get_synthetic_result(unit_count):
    directory = ROOT / f"io/target/results/units{unit_count}"
    if not directory.is_dir():
        pytest.fail("run `mvn verify` first: it writes these results")
    return directory


@pytest.fixture
def read_recording(tmp_path):
    """Returns a function that reads a recording: metadata from `info`, and neural samples from `convert`."""

    def read_recording(*args):
        out = tmp_path / "converted" / "out.dat"
        metadata = get_info(*args)
        run_spikesort("convert", *args, out, "--overwrite")
        metadata.counts = np.fromfile(out, "<i2").reshape(-1, len(metadata.neural_channels))
        metadata.converted = out
        if metadata.uv_per_count is not None:
            metadata.step_uv = get_info(out, "--force").uv_per_count
            metadata.uv = metadata.counts * metadata.step_uv
        return metadata

    return read_recording
