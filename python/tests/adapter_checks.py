"""Checks of the installed package, which test_packages.py runs in an empty directory."""

from pathlib import Path

import numpy as np
import pytest
import spikeinterface.core as si
import spikesort
from spikeinterface.comparison import compare_sorter_to_ground_truth

recording, truth = si.generate_ground_truth_recording(durations=[12.0, 8.0], num_channels=4, num_units=4, seed=2)
sorting = spikesort.sort(recording, "results/copied", threads=1, format=["csv"])
assert sorting.get_num_segments() == 2 and sorting.sampling_frequency == recording.sampling_frequency
assert compare_sorter_to_ground_truth(truth, sorting).get_performance()["accuracy"].median() > 0.9
assert set(sorting.get_property("peak_channel_id")) <= set(recording.channel_ids)
assert [path.name for path in Path("results").iterdir()] == ["copied"]
assert len(spikesort.read("results/copied").to_spike_vector()) == len(sorting.to_spike_vector())

with pytest.raises(spikesort.SpikesortError, match="--overwrite"):
    spikesort.sort(recording, "results/copied")

in_place = spikesort.sort(recording.save(folder="saved", progress_bar=False), "results/in place")
assert "saved" in Path("results/in place/segments.csv").read_text()
assert np.array_equal(in_place.to_spike_vector(), sorting.to_spike_vector())

assert spikesort.sort(si.NumpyRecording(np.zeros((5000, 2), "float16"), 20000.0)).get_num_units() == 0
