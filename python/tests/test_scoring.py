"""`validate --truth` gives the metrics of SpikeInterface's ground-truth comparison."""

import json

import numpy as np
import pytest
from conftest import run_spikesort
from spikeinterface.comparison import compare_sorter_to_ground_truth
from spikeinterface.core import NumpySorting


def corrupt_trains(trains, sample_count, rng):
    """Returns `trains` with missed, jittered, duplicated and false spikes, and with split and merged units."""
    units = []
    for train in trains:
        kept = train[rng.random(len(train)) < rng.uniform(0.45, 1)]
        duplicates = rng.choice(kept, len(kept) // 20) + 3
        false_spikes = rng.integers(0, sample_count, rng.integers(0, 60))
        units.append(np.r_[kept + np.round(rng.normal(0, rng.uniform(0, 7), len(kept))), duplicates, false_spikes])
    merged = np.r_[units.pop(), units.pop()]
    return [*units, merged, trains[0][::3], trains[1][::10], rng.integers(0, sample_count, 200)]


def save_trains(trains, rate, path):
    samples = np.concatenate(trains).astype(np.int64)
    labels = np.repeat(np.arange(len(trains)), [len(train) for train in trains])
    np.savetxt(path, np.c_[labels, samples], fmt="%d", delimiter=",", header="unit,sample", comments="")
    order = np.argsort(samples, kind="stable")
    return NumpySorting.from_samples_and_labels([samples[order]], [labels[order]], rate)


@pytest.mark.parametrize("rate", [10000, 24000, 30000])
def test_scores_match_spikeinterface(tmp_path, rate):
    rng = np.random.default_rng(rate)
    trains = [100 + np.cumsum(rng.integers(rate // 400, rate // 10, rng.integers(100, 600))) for _ in range(12)]
    truth = save_trains(trains, rate, tmp_path / "truth.csv")
    tested = save_trains(corrupt_trains(trains, 30 * rate, rng), rate, tmp_path / "found.csv")
    process = run_spikesort("validate", "found.csv", "--truth", "truth.csv", "--rate", rate, "--json", cwd=tmp_path)
    actual = json.loads(process.stdout)

    comparison = compare_sorter_to_ground_truth(truth, tested, delta_time=0.4, exhaustive_gt=True)
    matches = list(comparison.hungarian_match_12)
    assert 0 < matches.count(-1) < len(matches)
    assert [-1 if cell["unit"] is None else cell["unit"] for cell in actual["cells"]] == matches
    for metric in ["accuracy", "precision", "recall"]:
        expected = comparison.get_performance()[metric].astype(float)
        np.testing.assert_allclose([cell[metric] for cell in actual["cells"]], expected, atol=1e-12)
    assert actual["spurious_units"] == len(tested.unit_ids) - len(matches) + matches.count(-1)
