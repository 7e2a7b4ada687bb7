"""Recordings with known spikes on electrodes of several kinds, made with SpikeInterface's generators."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import probeinterface
import spikeinterface.full as si
from numpy.typing import NDArray
from spikeinterface.core.generate import generate_templates
from spikeinterface.generation import generate_noise

Array = NDArray[np.float64]
BEFORE_MS = 2
PHASES = 4


@dataclass(frozen=True)
class Layout:
    """A grid of contacts, with neurons placed at random within 30 µm of them."""

    columns: int
    rows: int
    column_pitch_um: float
    row_pitch_um: float
    rate_hz: float
    seconds: float
    neuron_count: int

    def get_positions(self) -> Array:
        x, y = np.meshgrid(np.arange(self.columns), np.arange(self.rows), indexing="ij")
        return np.column_stack([x.ravel() * self.column_pitch_um, y.ravel() * self.row_pitch_um]).astype(float)


LAYOUTS = {
    "stereotrodes": Layout(4, 2, 300, 18, 32000, 120, 14),
    "linear-10k": Layout(1, 16, 0, 50, 10000, 120, 24),
    "linear-40k": Layout(1, 16, 0, 25, 40000, 90, 20),
    "utah": Layout(6, 6, 400, 400, 30000, 60, 45),
    "planar": Layout(8, 8, 18, 18, 20000, 60, 40),
}


def create_probe(positions: Array) -> Any:
    probe = probeinterface.Probe(ndim=2)
    probe.set_contacts(positions, shape_params={"radius": 6})
    probe.set_device_channel_indices(np.arange(len(positions)))
    return probe


def generate_nearby_templates(positions: Array, neuron_count: int, rate_hz: float, rng: np.random.Generator) -> Array:
    """Returns templates in microvolts, indexed by neuron, sample, channel and sub-sample phase."""
    anchor_positions = positions[
        rng.permutation(np.arange(neuron_count) + rng.integers(len(positions)))
        * len(positions)
        // neuron_count
        % len(positions)
    ]
    neuron_positions = np.column_stack(
        [anchor_positions + rng.uniform(-22, 22, (neuron_count, 2)), rng.uniform(5, 35, neuron_count)]
    )
    return np.asarray(
        generate_templates(
            positions, neuron_positions, rate_hz, BEFORE_MS, 3, seed=int(rng.integers(2**31)), upsample_factor=PHASES
        )
    )


def inject_templates(background: Any, templates: Array, rng: np.random.Generator) -> tuple[Any, Any]:
    rate_hz = background.sampling_frequency
    truth = si.generate_sorting(
        num_units=len(templates),
        sampling_frequency=rate_hz,
        durations=[background.get_total_duration()],
        firing_rates=rng.uniform(2, 12, len(templates)),
        refractory_period_ms=3,
        seed=int(rng.integers(2**31)),
    )
    spike_count = truth.count_total_num_spikes()
    recording = si.InjectTemplatesRecording(
        truth,
        templates,
        nbefore=int(BEFORE_MS * rate_hz / 1000),
        amplitude_factor=rng.normal(1, 0.08, spike_count),
        parent_recording=background,
        upsample_vector=rng.integers(PHASES, size=spike_count),
    )
    return recording, truth


def simulate_recording(layout: Layout, seed: int) -> tuple[Any, Any]:
    """Returns the recording, in microvolts, and its ground-truth sorting."""
    rng = np.random.default_rng(seed)
    positions = layout.get_positions()
    noise = generate_noise(
        create_probe(positions), layout.rate_hz, [layout.seconds], noise_levels=(8, 11), spatial_decay=25, seed=seed
    )
    noise.set_probe(create_probe(positions))
    return inject_templates(noise, generate_nearby_templates(positions, layout.neuron_count, layout.rate_hz, rng), rng)


def create_hybrid(real_recording: Any, seed: int) -> tuple[Any, Any]:
    """Injects one neuron per channel into `real_recording`, at an SNR of 5 to 15. Only their spikes are known."""
    rng = np.random.default_rng(seed)
    neuron_count = real_recording.get_num_channels()
    templates = generate_nearby_templates(
        real_recording.get_channel_locations(), neuron_count, real_recording.sampling_frequency, rng
    )
    noise = np.median(
        si.get_noise_levels(
            si.bandpass_filter(real_recording, 300, 4500), return_in_uV=False, random_slices_kwargs={"seed": 0}
        )
    )
    amplitudes = noise * rng.uniform(5, 15, neuron_count)
    templates *= (amplitudes / np.abs(templates).max(axis=(1, 2, 3)))[:, None, None, None]
    return inject_templates(real_recording.astype("float32"), templates, rng)


def save_case(recording: Any, truth: Any, directory: Path, counts_per_unit: float) -> None:
    """Writes recording.dat as int16, probe.json and truth.csv."""
    directory.mkdir(parents=True, exist_ok=True)
    with open(directory / "recording.dat", "wb") as out:
        for start in range(0, recording.get_num_samples(), 2**16):
            end = min(start + 2**16, recording.get_num_samples())
            out.write(np.rint(counts_per_unit * recording.get_traces(0, start, end)).astype("<i2").tobytes())
    probeinterface.write_probeinterface(directory / "probe.json", recording.get_probe())
    spikes = truth.to_spike_vector()
    rows = np.column_stack([spikes["unit_index"], spikes["sample_index"]])
    np.savetxt(directory / "truth.csv", rows, "%d", ",", header="unit,sample", comments="")
