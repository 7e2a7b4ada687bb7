"""Saved models through the command: `run --save-model`, `apply` and `stream`."""

import io
import json
import subprocess

import numpy as np
import pandas
import pynwb
import pytest
from conftest import LAUNCHER, run_spikesort

RAW_FLAGS = ("--rate", 20000, "--n-channels", 4, "--dtype", "float32")
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("models")
    run_spikesort("simulate", directory / "sim.dat", "--seconds", 30)
    np.fromfile(directory / "sim.dat", "<i2").astype("<f4").tofile(directory / "a.bin")
    run_spikesort("run", directory / "a.bin", *RAW_FLAGS, "--save-model", directory / "a.model")
    return directory


def compute_match_fraction(spikes, reference):
    """Returns the fraction of `spikes` that have a spike of the same unit in `reference` within two samples."""
    matches = pandas.merge_asof(spikes, reference, on="sample", by="unit", tolerance=2, direction="nearest")
    return matches.time_s_y.notna().mean()


def test_model_is_valid_npz(directory):
    with np.load(directory / "a.model") as model:
        assert json.loads(model["model.json"])["facts"]["rate_hz"] == 20000
        assert model["0/contacts"][:, 0].tolist() == [0, 1, 2, 3]


def test_apply_and_stream_match_run(directory):
    run = pandas.read_csv(directory / "a.sorted/spikes.csv")
    run_spikesort("apply", directory / "a.model", directory / "a.bin", *RAW_FLAGS, "--out", directory / "applied")
    with open(directory / "a.bin") as samples:
        streamed = pandas.read_csv(io.StringIO(run_spikesort("stream", directory / "a.model", stdin=samples).stdout))
    for spikes in [pandas.read_csv(directory / "applied/spikes.csv"), streamed]:
        assert list(spikes.columns) == list(run.columns)
        assert min(compute_match_fraction(run, spikes), compute_match_fraction(spikes, run)) > 0.99
        assert spikes.amplitude.mean() == pytest.approx(1, abs=0.01)


def test_units_without_spikes_are_written_in_every_format(directory):
    np.fromfile(directory / "a.bin", "<f4")[: 4 * 2000].tofile(directory / "short.bin")
    run_spikesort("apply", directory / "a.model", directory / "short.bin", *RAW_FLAGS, "--format", "nwb,phy,neurosuite")
    units = pandas.read_csv(directory / "short.sorted/units.csv")
    assert len(units) == len(pandas.read_csv(directory / "a.sorted/units.csv")) and units.spikes.min() == 0
    assert pynwb.validate(path=directory / "short.sorted/sorting.nwb") == []


def test_stream_prints_spikes_before_end_of_input(directory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([LAUNCHER, "stream", directory / "a.model"], **pipes) as process:
        assert process.stdout.readline() == b"unit,sample,time_s,amplitude,probability\n"
        process.stdin.write((directory / "a.bin").read_bytes()[: 16 * 20000])
        process.stdin.flush()
        assert int(process.stdout.readline().split(b",")[1]) < 20000
        process.stdin.close()
        assert process.wait() == 0


def test_save_model_replaces_only_models_and_requires_overwrite(directory):
    run = ("run", directory / "a.bin", *RAW_FLAGS, "--out", directory / "other", "--save-model")
    assert "--overwrite" in run_spikesort(*run, directory / "a.model", expected_status=2).stderr
    assert "never replaced" in run_spikesort(*run, directory / "a.bin", "--overwrite", expected_status=2).stderr
    assert "overwrite results" in run_spikesort(*run, directory / "other/spikes.csv", expected_status=2).stderr
    assert "default model" in run_spikesort(*run, directory / "b.model", "--model", "dsc", expected_status=2).stderr
    assert not (directory / "other").exists()


def test_rejects_truncated_model_and_other_file_type(directory):
    content = (directory / "a.model").read_bytes()
    (directory / "cut.model").write_bytes(content[: len(content) // 2])
    assert (
        "damaged"
        in run_spikesort("apply", directory / "cut.model", directory / "a.bin", *RAW_FLAGS, expected_status=2).stderr
    )
    assert "not a model" in run_spikesort("stream", directory / "a.bin", expected_status=2).stderr
