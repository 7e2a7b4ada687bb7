"""Result directories in third-party readers, and the state of the output after a failure or an interrupt."""

import os
import resource
import signal
import subprocess
import time

import numpy as np
import pandas
import pynwb
import pytest
import rigs
from conftest import LAUNCHER, get_synthetic_result, run_spikesort, validate_result
from numpy.testing import assert_allclose, assert_array_equal
from spikeinterface.extractors import read_nwb_sorting

RAW_FLAGS = ("--rate", 20000, "--n-channels", 4)
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("units", [0, 1, 500])
def test_nwb_spikes_match_csv(units):
    spikes, _ = validate_result(get_synthetic_result(units))
    sorting = read_nwb_sorting(get_synthetic_result(units) / "sorting.nwb")
    assert (sorting.get_num_units(), sorting.sampling_frequency) == (units, 20000)
    for unit in sorting.unit_ids:
        assert_array_equal(sorting.get_unit_spike_train(unit), spikes["sample"][spikes.unit == unit])


def test_waveforms_are_in_volts_on_expected_electrodes():
    with pynwb.NWBHDF5IO(get_synthetic_result(500) / "sorting.nwb") as io:
        units = io.read().units
        assert list(units["electrodes"][1].channel) == [6, 7, 8]
        assert list(units["electrodes"][1].rel_y) == [150, 175, 200]
        assert units["electrode_group"][1].device.name == "probe"
        assert units["waveform_mean"][1][10, 1] == pytest.approx(-101 * 0.5e-6)
        assert_allclose(units["obs_intervals"][1], [[50 / 20000, 1]])


@pytest.fixture(scope="module")
def tetrode(tmp_path_factory):
    dat = tmp_path_factory.mktemp("tetrode") / "tetrode.dat"
    run_spikesort("simulate", dat, "--seconds", 30)
    return np.fromfile(dat, "<i2").reshape(-1, 4)


def sort_samples(samples, directory, *flags):
    samples.tofile(directory / "a.dat")
    run_spikesort("run", directory / "a.dat", *RAW_FLAGS, *flags)
    return validate_result(directory / "a.sorted")


@pytest.mark.parametrize(
    "samples",
    [
        np.zeros((200_000, 4), "<i2"),
        rigs.generate_noise(400_000, 4),
        rigs.generate_noise(30, 4),
        rigs.generate_noise(0, 4),
    ],
    ids=["silence", "noise", "short", "empty"],
)
def test_recording_without_spikes_gives_no_units(samples, tmp_path):
    spikes, run = sort_samples(samples, tmp_path, "--format", "nwb,phy,neurosuite")
    assert (len(spikes), run["units"]) == (0, 0)


def assert_span_excluded(spikes, baseline, start, end):
    """Asserts that no spike is in [`start`, `end`), and that the count outside it is within 15% of `baseline`'s."""
    assert not spikes["sample"].between(start, end - 1).any()
    assert len(spikes) == pytest.approx((~baseline["sample"].between(start, end - 1)).sum(), rel=0.15)


@pytest.fixture(scope="module")
def baseline(tetrode, tmp_path_factory):
    spikes, run = sort_samples(tetrode, tmp_path_factory.mktemp("clean"))
    assert run["units"] >= 3
    return spikes


@pytest.mark.parametrize(("dtype", "value"), [("float32", np.nan), ("int16", 32767)], ids=["nan", "saturation"])
def test_masks_invalid_span_with_note(dtype, value, tetrode, baseline, tmp_path):
    samples = tetrode.astype(dtype)
    samples[200_000:240_000] = value
    spikes, run = sort_samples(samples, tmp_path, "--dtype", dtype)
    assert_span_excluded(spikes, baseline, 200_000, 240_000)
    assert "left out" in run["notes"][-1]
    assert any(start <= 200_000 and end >= 240_000 for start, end in run["masked"]["0"])


def test_excludes_dead_channel_and_truncated_frame_with_notes(tetrode, tmp_path):
    _, run = sort_samples((tetrode * np.array([1, 1, 0, 1], "<i2")).ravel()[:-1], tmp_path)
    assert run["units"] >= 3 and run["sorted_groups"] == [[0, 1, 3]]
    assert len(run["notes"]) == 2 and "cut off" in run["notes"][0]


def test_excluded_spans_preserve_sample_indices(tetrode, baseline, tmp_path):
    spikes, _ = sort_samples(tetrode, tmp_path, "--start", 2, "--exclude", "2-5")
    assert_span_excluded(spikes, baseline, 0, 100_000)
    assert spikes["sample"].isin(baseline["sample"]).mean() > 0.7


def test_split_recording_matches_single_file(tetrode, baseline, tmp_path):
    tetrode[:250_001].tofile(tmp_path / "1.dat")
    tetrode[250_001:].tofile(tmp_path / "2.dat")
    run_spikesort("run", tmp_path / "1.dat", tmp_path / "2.dat", *RAW_FLAGS)
    assert validate_result(tmp_path / "1.sorted")[0].equals(baseline)


def test_segments_map_spikes_across_a_gap_to_the_clock(tetrode, baseline, tmp_path):
    timestamps = 7000 + np.r_[0:256_000, 456_000:799_936]
    header = rigs.encode_intan_header("rhd", (3, 3), {"A": 4}, [])
    (tmp_path / "a.rhd").write_bytes(header + rigs.encode_intan_blocks(tetrode[: len(timestamps)], timestamps, 128, 0))
    run_spikesort("run", tmp_path / "a.rhd")
    spikes, _ = validate_result(tmp_path / "a.sorted")
    assert_span_excluded(spikes, baseline, 255_960, 256_040)
    segments = pandas.read_csv(tmp_path / "a.sorted/segments.csv")
    joined = pandas.merge_asof(spikes, segments, left_on="sample", right_on="first_sample", suffixes=("", "_segment"))
    assert_allclose(
        joined.clock_s + (joined["sample"] - joined.first_sample) / 20000, timestamps[spikes["sample"]] / 20000
    )
    assert_allclose(spikes.time_s, (timestamps[spikes["sample"]] - 7000) / 20000)


def snapshot_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file() and path.suffix != ".journal"}


def test_full_disk_preserves_earlier_result(tetrode, tmp_path):
    sort_samples(tetrode[:40_000], tmp_path)
    before = snapshot_files(tmp_path)
    failed = run_spikesort(
        *("run", tmp_path / "a.dat", *RAW_FLAGS, "--overwrite"),
        expected_status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert "Cannot write" in failed.stderr and "\tat " not in failed.stderr
    assert snapshot_files(tmp_path) == before


def test_killed_run_resumes_with_identical_output(tetrode, tmp_path):
    np.tile(tetrode, (6, 1)).tofile(tmp_path / "a.dat")
    arguments = ["run", tmp_path / "a.dat", *map(str, RAW_FLAGS)]
    journal = tmp_path / "a.sorted.journal"
    journal_env = os.environ | {"SPIKESORT_JAVA_OPTS": "-Dspikesort.journalSeconds=0"}
    with subprocess.Popen([LAUNCHER, *arguments, "--threads", "1"], env=journal_env) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 20_000):
            time.sleep(0.002)
        process.kill()
    assert not (tmp_path / "a.sorted").exists()
    assert "resumed" in run_spikesort(*arguments).stderr
    assert not journal.exists()
    run_spikesort(*arguments, "--out", tmp_path / "uninterrupted")
    for name in ["spikes.csv", "units.csv", "background.csv"]:
        assert (tmp_path / "a.sorted" / name).read_bytes() == (tmp_path / "uninterrupted" / name).read_bytes()


def run_and_interrupt(arguments, condition):
    """Runs the command with `arguments`, and sends SIGINT as soon as `condition` returns true."""
    command = [LAUNCHER, *map(str, arguments)]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while process.poll() is None and not condition():
            time.sleep(0.002)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130


@pytest.mark.parametrize("trigger_pattern", ["*.journal", ".spikesort-*"], ids=["sorting", "writing"])
def test_sigint_during_run_preserves_earlier_result(trigger_pattern, tetrode, tmp_path, monkeypatch):
    sort_samples(tetrode[:40_000], tmp_path)
    tetrode.tofile(tmp_path / "a.dat")
    before = snapshot_files(tmp_path)
    monkeypatch.setenv("SPIKESORT_JAVA_OPTS", "-Dspikesort.journalSeconds=0")
    run_and_interrupt(
        ["run", tmp_path / "a.dat", *RAW_FLAGS, "--overwrite"], lambda: any(tmp_path.glob(trigger_pattern))
    )
    assert snapshot_files(tmp_path) == before
    assert not any(tmp_path.glob(".*"))


def test_sigint_during_convert_preserves_earlier_file(tmp_path):
    with open(tmp_path / "long.raw", "wb") as file:
        file.truncate(10**9)
    out = tmp_path / "out"
    out.mkdir()
    (out / "a.dat").write_text("earlier")
    run_and_interrupt(
        ["convert", tmp_path / "long.raw", out / "a.dat", *RAW_FLAGS, "--overwrite"], lambda: len(os.listdir(out)) > 1
    )
    assert snapshot_files(out) == {out / "a.dat": b"earlier"}


def test_launcher_works_through_symlinks_in_c_locale_without_warning(tetrode, tmp_path):
    (tmp_path / "my bin").mkdir()
    (tmp_path / "first").symlink_to(LAUNCHER)
    (tmp_path / "my bin/second").symlink_to("../first")
    tetrode[:40_000].tofile(tmp_path / "Mäuse 1.dat")
    process = subprocess.run(
        ["my bin/second", "run", "Mäuse 1.dat", *map(str, RAW_FLAGS)],
        cwd=tmp_path,
        env=os.environ | {"LC_ALL": "C"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "WARNING" not in process.stderr
    assert "Mäuse 1.dat" in (tmp_path / "Mäuse 1.sorted/segments.csv").read_text()


def test_launcher_rejects_old_java(tmp_path, monkeypatch):
    java = tmp_path / "bin/java"
    java.parent.mkdir()
    java.write_text("#!/bin/sh\necho 'openjdk full version \"21.0.4+7\"' >&2\n")
    java.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert "too old" in run_spikesort("--version", expected_status=1).stderr


def test_heap_growth_triggers_garbage_collection(tetrode, baseline, tmp_path, monkeypatch):
    monkeypatch.setenv("SPIKESORT_JAVA_OPTS", f"-Xms12m -Xmn8m -Xlog:gc:{tmp_path}/gc.log")
    spikes, _ = sort_samples(tetrode, tmp_path)
    assert "Pause Full (System.gc())" in (tmp_path / "gc.log").read_text()
    assert spikes.equals(baseline)
