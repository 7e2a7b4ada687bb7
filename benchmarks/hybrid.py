#!/usr/bin/env python3
"""Add known spikes to your own recording, and print a Markdown table of each sorter's accuracy on them.

The added waveforms are the means of the recording's own good units, moved to other contacts. RECORDING and all flags
that are not listed here go to `spikesort convert`. The input is only read.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import compare
import layouts
import numpy as np
import pandas
import probeinterface
from layouts import Array
from numpy.typing import NDArray
from scipy.signal.windows import tukey

type Indices = NDArray[np.int64]

BEFORE_MS, AFTER_MS = 2, 4
MIN_AVERAGED_SPIKES, MAX_AVERAGED_SPIKES = 50, 500
FOOTPRINT_RADIUS_UM = 150
POSITION_TOLERANCE_UM = 3
MAX_MISSING_ENERGY = 0.05
MAX_ORIGIN_COSINE, MAX_OTHER_COSINE = 0.9, 0.97
TETRODE_CHANNELS = 4
PERMUTATION_ATTEMPTS = 200

MEDIAN_RATE_HZ, LOG_RATE_SD, MAX_RATE_HZ = 3, 1, 40
MIN_EXPECTED_SPIKES = 30
REFRACTORY_S = 0.003
AMPLITUDE_SD = 0.08
EPISODIC_STRIDE = 4
EPISODE_FRACTIONS = (0.1, 0.3)
PHASE_COUNT = 32
BLOCK_VALUES = 2**21


@dataclass(frozen=True)
class Background:
    """The converted recording: interleaved int16. `groups` holds only the channels that spikesort sorted."""

    path: Path
    rate_hz: float
    channel_count: int
    sample_count: int
    groups: list[Indices]
    positions_um: Array | None

    @property
    def before_samples(self) -> int:
        return round(BEFORE_MS * self.rate_hz / 1000)

    @property
    def window_samples(self) -> int:
        return round((BEFORE_MS + AFTER_MS) * self.rate_hz / 1000)

    def read_frames(self, start: int, count: int) -> NDArray[np.int16]:
        values = np.fromfile(self.path, "<i2", count * self.channel_count, offset=2 * start * self.channel_count)
        return values.reshape(-1, self.channel_count)

    def get_group(self, channel: int) -> Indices:
        return next(group for group in self.groups if channel in group)

    def find_neighbours(self, channel: int) -> Indices:
        """Returns the channels of `channel`'s group, limited to FOOTPRINT_RADIUS_UM if positions are known."""
        group = self.get_group(channel)
        if self.positions_um is None:
            return group
        distances_um = np.linalg.norm(self.positions_um[group] - self.positions_um[channel], axis=1)
        return group[np.flatnonzero(distances_um <= FOOTPRINT_RADIUS_UM)]


@dataclass(frozen=True)
class Template:
    """The mean wide-band waveform of the sorted `unit`. `values` is in counts, indexed by sample and `channels`."""

    unit: int
    peak_channel: int
    channels: Indices
    values: Array

    def compute_cosine(self, other: Template) -> float:
        _, own_columns, other_columns = np.intersect1d(self.channels, other.channels, return_indices=True)
        inner_product = np.sum(self.values[:, own_columns] * other.values[:, other_columns])
        return float(inner_product / (np.linalg.norm(self.values) * np.linalg.norm(other.values)))


@dataclass(frozen=True)
class Neuron:
    """An added neuron. `times` are ascending, in fractional samples; `episode_s` is the interval in which it fires."""

    template: Template
    episode_s: tuple[float, float]
    times: Array
    amplitudes: Array


def run_spikesort(launcher: Path, *arguments: str | Path) -> None:
    """Sends the command's output to stderr, and exits with its status if it fails."""
    if status := subprocess.run([launcher, *arguments], stdout=sys.stderr).returncode:
        sys.exit(status)


def load_background(path: Path, result_directory: Path) -> Background:
    run = json.loads((result_directory / "run.json").read_text())
    metadata = run["input"]
    positions_um = None if metadata["positions_um"] is None else np.array(metadata["positions_um"])
    groups = [np.array(group, np.int64) for group in run["sorted_groups"]]
    return Background(path, metadata["rate_hz"], metadata["channels"], metadata["samples"], groups, positions_um)


def sample_window_starts(background: Background, spike_table: Path) -> dict[int, Indices]:
    """Returns, by unit, the first samples of the windows of at most MAX_AVERAGED_SPIKES uniformly sampled spikes."""
    rng = np.random.default_rng(0)
    reservoir = None
    for chunk in pandas.read_csv(spike_table, usecols=["unit", "sample"], dtype="int64", chunksize=10**6):
        chunk = chunk.assign(start=chunk["sample"] - background.before_samples, key=rng.random(len(chunk)))
        chunk = chunk[chunk["start"].between(0, background.sample_count - background.window_samples)]
        reservoir = pandas.concat([reservoir, chunk]).sort_values("key").groupby("unit").head(MAX_AVERAGED_SPIKES)
    return {} if reservoir is None else {unit: np.sort(rows["start"]) for unit, rows in reservoir.groupby("unit")}


def compute_template(background: Background, unit: int, peak_channel: int, starts: Indices) -> Template:
    """Averages the windows at `starts`, subtracts the line through both ends (the residual LFP), and tapers."""
    channels, length = background.find_neighbours(peak_channel), background.window_samples
    mean = np.zeros((length, len(channels)))
    for start in starts:
        mean += background.read_frames(int(start), length)[:, channels] / len(starts)
    edge_length = max(1, length // 12)
    mean -= np.linspace(mean[:edge_length].mean(axis=0), mean[-edge_length:].mean(axis=0), length)
    return Template(unit, peak_channel, channels, mean * tukey(length, 0.25)[:, None])


def compute_templates(background: Background, result_directory: Path) -> tuple[list[Template], set[int]]:
    """Returns the templates of the units with at least MIN_AVERAGED_SPIKES spikes, and the ids of the good units."""
    units = pandas.read_csv(result_directory / "units.csv")
    starts = sample_window_starts(background, result_directory / "spikes.csv")
    templates = [
        compute_template(background, unit, peak_channel, starts[unit])
        for unit, peak_channel in zip(units["unit"], units["peak_channel"], strict=True)
        if len(starts.get(unit, ())) >= MIN_AVERAGED_SPIKES
    ]
    return templates, set(units["unit"][units["label"] == "good"])


def generate_permutations(background: Background, origin: Template, rng: np.random.Generator) -> Iterator[Template]:
    """Yields `origin` on randomly permuted wires of its own group, or of another group with as many channels."""
    groups = [group for group in background.groups if len(group) == len(background.get_group(origin.peak_channel))]
    for _ in range(PERMUTATION_ATTEMPTS):
        channels = rng.permutation(groups[rng.integers(len(groups))])[: len(origin.channels)]
        yield Template(origin.unit, channels[origin.channels == origin.peak_channel][0], channels, origin.values)


def generate_isometries(
    background: Background, positions_um: Array, origin: Template, rng: np.random.Generator
) -> Iterator[Template]:
    """Yields the translations and mirror images of `origin` that map contacts onto contacts, in random order.

    A target contact that has no source contact, as when a unit moves away from the probe's edge, gets no signal. The
    energy that it lacks is estimated from the source contacts at that distance, and limited to MAX_MISSING_ENERGY.
    """
    offsets_um = positions_um[origin.channels] - positions_um[origin.peak_channel]
    radii_um, energies = np.linalg.norm(offsets_um, axis=1), np.sum(origin.values**2, axis=0)
    order = np.argsort(radii_um)
    isometries = list(product(np.concatenate(background.groups), product((1, -1), repeat=2)))
    for index in rng.permutation(len(isometries)):
        peak_channel, signs = isometries[index]
        channels = background.find_neighbours(peak_channel)
        target_offsets_um = (positions_um[channels] - positions_um[peak_channel]) * signs
        errors_um = np.linalg.norm(target_offsets_um[:, None] - offsets_um, axis=2)
        has_source = errors_um.min(axis=1) <= POSITION_TOLERANCE_UM
        missing_radii_um = np.linalg.norm(target_offsets_um[~has_source], axis=1)
        if np.interp(missing_radii_um, radii_um[order], energies[order]).sum() <= MAX_MISSING_ENERGY * energies.sum():
            values = origin.values[:, errors_um.argmin(axis=1)[has_source]]
            yield Template(origin.unit, peak_channel, channels[has_source], values)


def move_template(
    background: Background, origin: Template, others: list[Template], rng: np.random.Generator
) -> Template | None:
    """Returns a copy of `origin` on other contacts that differs from it and from `others`; None if there is none."""
    if background.positions_um is None or max(map(len, background.groups)) <= TETRODE_CHANNELS:
        candidates = generate_permutations(background, origin, rng)
    else:
        candidates = generate_isometries(background, background.positions_um, origin, rng)
    for candidate in candidates:
        if (
            candidate.peak_channel != origin.peak_channel
            and candidate.compute_cosine(origin) <= MAX_ORIGIN_COSINE
            and all(candidate.compute_cosine(other) <= MAX_OTHER_COSINE for other in others)
        ):
            return candidate
    return None


def sample_neuron(background: Background, template: Template, episodic: bool, rng: np.random.Generator) -> Neuron:
    """Samples a Poisson train with a refractory period. No spike's window extends beyond the recording."""
    margin_s = background.window_samples / background.rate_hz
    available_s = background.sample_count / background.rate_hz - 2 * margin_s
    duration_s = available_s * (rng.uniform(*EPISODE_FRACTIONS) if episodic else 1)
    start_s = margin_s + rng.uniform(0, available_s - duration_s)
    rate_hz = max(rng.lognormal(np.log(MEDIAN_RATE_HZ), LOG_RATE_SD), MIN_EXPECTED_SPIKES / duration_s)
    rate_hz = min(rate_hz, MAX_RATE_HZ)
    spike_count = max(1, min(rng.poisson(rate_hz * duration_s), int(duration_s / REFRACTORY_S)))
    refractory_offsets_s = REFRACTORY_S * np.arange(spike_count)
    times_s = np.sort(rng.uniform(0, duration_s - refractory_offsets_s[-1], spike_count)) + refractory_offsets_s
    amplitudes = rng.normal(1, AMPLITUDE_SD, spike_count)
    return Neuron(template, (start_s, start_s + duration_s), (start_s + times_s) * background.rate_hz, amplitudes)


def sample_neurons(
    background: Background, templates: list[Template], good_units: set[int], max_count: int, seed: int
) -> list[Neuron]:
    """Returns at most `max_count` neurons, each from a different good unit."""
    rng = np.random.default_rng(seed)
    neurons: list[Neuron] = []
    for index in rng.permutation(len(templates)):
        if templates[index].unit in good_units and len(neurons) < max_count:
            others = templates + [neuron.template for neuron in neurons]
            if moved := move_template(background, templates[index], others, rng):
                neurons.append(sample_neuron(background, moved, len(neurons) % EPISODIC_STRIDE == 1, rng))
    return neurons


def compute_phases(values: Array) -> NDArray[np.float32]:
    """Returns `values` delayed by each multiple of 1 / PHASE_COUNT sample, indexed by phase, sample and channel."""
    delays = np.arange(PHASE_COUNT) / PHASE_COUNT
    phase_factors = np.exp(-2j * np.pi * np.outer(delays, np.fft.rfftfreq(len(values))))
    return np.fft.irfft(phase_factors[:, :, None] * np.fft.rfft(values, axis=0), len(values), axis=1).astype(np.float32)


def write_recording(background: Background, neurons: list[Neuron], path: Path) -> None:
    """Writes the sum of `background` and `neurons` to `path` in blocks, clipped to the int16 range."""
    length, block_length = background.window_samples, BLOCK_VALUES // background.channel_count
    phases = [compute_phases(neuron.template.values) for neuron in neurons]
    with path.open("wb") as output:
        for start in range(0, background.sample_count, block_length):
            frames = background.read_frames(start, block_length)
            padded = np.pad(frames.astype(np.float32), ((length, length), (0, 0)))
            # A spike at the time `origin` has its window at row 0 of `padded`.
            origin = start - length + background.before_samples
            for neuron, waveforms in zip(neurons, phases, strict=True):
                for spike in range(*np.searchsorted(neuron.times, [origin, origin + length + len(frames)])):
                    row, phase = divmod(int(neuron.times[spike] * PHASE_COUNT) - origin * PHASE_COUNT, PHASE_COUNT)
                    padded[row : row + length, neuron.template.channels] += neuron.amplitudes[spike] * waveforms[phase]
            np.rint(padded[length:-length]).clip(-(2**15), 2**15 - 1).astype("<i2").tofile(output)


def write_truth(background: Background, neurons: list[Neuron], directory: Path) -> None:
    """Writes truth.csv with one row per spike, and neurons.csv with one row per neuron."""
    spike_tables, neuron_rows = [], []
    for unit, neuron in enumerate(neurons):
        template = neuron.template
        spikes = pandas.DataFrame({"unit": unit, "sample": np.rint(neuron.times).astype(np.int64)})
        if background.positions_um is not None:
            spikes["x_um"], spikes["y_um"] = background.positions_um[template.peak_channel]
        spike_tables.append(spikes)
        peak_counts = np.abs(template.values).max()
        neuron_rows.append((unit, template.unit, template.peak_channel, peak_counts, len(spikes), *neuron.episode_s))
    pandas.concat(spike_tables).sort_values(["sample", "unit"]).to_csv(directory / "truth.csv", index=False)
    columns = ["unit", "source_unit", "peak_channel", "peak_counts", "spikes", "start_s", "end_s"]
    pandas.DataFrame(neuron_rows, columns=columns).to_csv(directory / "neurons.csv", index=False, float_format="%.3f")


def write_nominal_probe(background: Background, path: Path) -> None:
    """Writes positions for peers, which require them: two columns at a pitch of 20 µm, with groups 500 µm apart."""
    excluded = np.setdiff1d(np.arange(background.channel_count), np.concatenate(background.groups))
    positions_um = np.zeros((background.channel_count, 2))
    for index, group in enumerate([*background.groups, excluded]):
        rows, columns = np.divmod(np.arange(len(group)), 2)
        positions_um[group] = np.column_stack([500 * index + 20 * columns, 20 * rows])
    probeinterface.write_probeinterface(path, layouts.create_probe(positions_um))


def write_case(background: Background, neurons: list[Neuron], directory: Path) -> compare.Case:
    directory.mkdir()
    recording = directory / "recording.dat"
    write_recording(background, neurons, recording)
    write_truth(background, neurons, directory)
    shutil.copyfile(background.path.with_suffix(".xml"), recording.with_suffix(".xml"))
    if background.positions_um is None:
        probe = directory / "nominal-probe.json"
        write_nominal_probe(background, probe)
    else:
        probe = recording.with_suffix(".probe.json")
        shutil.copyfile(background.path.with_suffix(".probe.json"), probe)
    truth = str(directory / "truth.csv")
    return compare.Case(
        directory.name, str(recording), str(probe), background.rate_hz, background.channel_count, truth, True
    )


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    """Returns this script's arguments, and those for `spikesort convert`."""
    usage = "%(prog)s RECORDING... [RECORDING FLAGS] --out DIRECTORY [OPTIONS]"
    parser = argparse.ArgumentParser(usage=usage, description=__doc__, allow_abbrev=False)
    parser.add_argument("--out", type=Path, required=True, metavar="DIRECTORY", help="a new or empty directory")
    parser.add_argument("--sorters", nargs="*", default=["spikesort"], help="as SpikeInterface names them")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1], help="one hybrid is built for each")
    parser.add_argument("--neurons", type=int, help="the maximum number to add; default: half the channel count")
    parser.add_argument("--launcher", type=Path, default=compare.LAUNCHER, help="the spikesort command to run")
    args, recording_arguments = parser.parse_known_args()
    if not recording_arguments:
        parser.error("RECORDING is required")
    if args.neurons is not None and args.neurons < 1:
        parser.error(f"--neurons must be at least 1, not {args.neurons}")
    if min(args.seeds) < 0 or len(set(args.seeds)) < len(args.seeds):
        parser.error(f"--seeds must be distinct and non-negative, not {args.seeds}")
    if args.out.exists() and (not args.out.is_dir() or any(args.out.iterdir())):
        parser.error(f"--out must be a new or empty directory, and {args.out} is not")
    if shutil.which(args.launcher) is None:
        parser.error(f"--launcher {args.launcher} is not an executable")
    return args, recording_arguments


def main() -> None:
    args, recording_arguments = parse_arguments()
    converted, result_directory = args.out / "background" / "recording.dat", args.out / "background" / "spikesort"
    run_spikesort(args.launcher, "convert", *recording_arguments, converted)
    run_spikesort(args.launcher, "run", converted, "--out", result_directory)
    background = load_background(converted, result_directory)
    templates, good_units = compute_templates(background, result_directory)
    max_count = args.neurons or max(1, background.channel_count // 2)
    cases = []
    for seed in args.seeds:
        neurons = sample_neurons(background, templates, good_units, max_count, seed)
        if not neurons:
            sys.exit(
                f"None of the {len(good_units)} good units in {result_directory} has at least {MIN_AVERAGED_SPIKES}"
                f" spikes and can be moved to other contacts with a cosine of at most {MAX_ORIGIN_COSINE} to itself."
                " Use a longer recording, or one with more channels."
            )
        cases.append(write_case(background, neurons, args.out / f"hybrid-{seed}"))
        print(f"Added {len(neurons)} of at most {max_count} neurons to {cases[-1].recording}", file=sys.stderr)
    if args.sorters:
        print(compare.TABLE_HEADER)
    for case, sorter in product(cases, args.sorters):
        print(compare.benchmark_sorter(sorter, case, args.out / case.name / sorter, args.launcher), flush=True)


if __name__ == "__main__":
    main()
