"""The quality metrics of units, against SpikeInterface's on the same recording and spikes."""

import numpy as np
import pandas
import pytest
import spikeinterface.core as si
from conftest import run_spikesort
from numpy.testing import assert_allclose
from scipy import signal
from spikeinterface.metrics.quality import misc_metrics as metrics

RATE_HZ = 20000
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A tetrode plus a time-shifted copy of itself, so that every unit has ISI violations, then 60 s of noise."""
    directory = tmp_path_factory.mktemp("quality")
    run_spikesort("simulate", directory / "one.dat", "--seconds", 130, "--rate", RATE_HZ)
    original = np.fromfile(directory / "one.dat", "<i2").reshape(-1, 4)
    noise = np.random.default_rng(0).normal(0, 73, (60 * RATE_HZ, 4))
    combined = np.concatenate([original + np.roll(original, 1234567, axis=0), noise]).astype("<i2")
    combined.tofile(directory / "both.dat")
    return directory / "both.dat"


def sort_recording(recording, name, *flags):
    out = recording.with_name(name)
    run_spikesort("run", recording, "--rate", RATE_HZ, "--n-channels", 4, "--out", out, *flags)
    return pandas.read_csv(out / "spikes.csv"), pandas.read_csv(out / "units.csv")


@pytest.fixture(scope="module")
def result_without_refractory(recording):
    return sort_recording(recording, "without_refractory", "--without", "refractory")


@pytest.fixture(scope="module")
def analyzer(recording, result_without_refractory):
    spikes, _ = result_without_refractory
    band = signal.butter(3, [250, 7000], "bandpass", fs=RATE_HZ, output="sos")
    traces = signal.sosfiltfilt(band, np.fromfile(recording, "<i2").reshape(-1, 4), axis=0).astype("f4")
    filtered = si.NumpyRecording(traces, RATE_HZ)
    filtered.set_dummy_probe_from_locations(np.array([[0, 0], [0, 20], [20, 0], [20, 20]]))
    sorting = si.NumpySorting.from_samples_and_labels([spikes["sample"].values], [spikes.unit.values], RATE_HZ)
    analyzer = si.create_sorting_analyzer(sorting, filtered, sparse=False, return_in_uV=False)
    analyzer.compute("random_spikes", method="all")
    analyzer.compute("templates", progress_bar=False)
    analyzer.compute("noise_levels", random_slices_kwargs={"num_chunks_per_segment": 200, "seed": 0})
    return analyzer


def order_by_unit(values):
    return [values[unit] for unit in sorted(values)]


def test_spike_train_metrics_match_spikeinterface(analyzer, result_without_refractory):
    _, units = result_without_refractory
    assert units.isi_violations_ratio.min() > 0 and units.presence_ratio.max() == 1
    rates = analyzer.sorting.count_num_spikes_per_unit("array") / analyzer.get_total_duration()
    assert_allclose(units.rate_hz, rates, rtol=0.01)
    assert_allclose(units.presence_ratio, order_by_unit(metrics.compute_presence_ratios(analyzer)), rtol=0.01)
    assert_allclose(units.isi_violations_ratio, order_by_unit(metrics.compute_isi_violations(analyzer)[0]), rtol=0.01)


def test_snr_matches_spikeinterface(analyzer, result_without_refractory):
    assert_allclose(result_without_refractory[1].snr, order_by_unit(metrics.compute_snrs(analyzer)), rtol=0.01)


def test_amplitude_cutoff_of_truncated_unit_matches_spikeinterface(recording):
    sort_recording(recording, "curated", "--format", "phy")
    phy = recording.with_name("curated") / "phy"
    clusters, amplitudes = np.load(phy / "spike_clusters.npy"), np.load(phy / "amplitudes.npy")
    for cluster in np.unique(clusters):
        in_cluster = clusters == cluster
        clusters[in_cluster & (amplitudes < np.quantile(amplitudes[in_cluster], 0.3))] = 100 + cluster
    np.save(phy / "spike_clusters.npy", clusters)
    run_spikesort("export", phy, "--out", phy.parent / "cut")
    spikes, units = (pandas.read_csv(phy.parent / "cut" / name) for name in ["spikes.csv", "units.csv"])
    expected = [metrics.amplitude_cutoff(train.values) for _, train in spikes.groupby("unit").amplitude]
    assert np.nanmax(expected) > 0.1
    assert_allclose(units.amplitude_cutoff, expected, rtol=0.01)


def test_labels_high_rate_superimposed_trains_as_mua(recording):
    _, units = sort_recording(recording, "default")
    assert list(units.label[units.spikes > 1500]) == 4 * ["mua"]
