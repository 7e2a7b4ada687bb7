"""Converts a SpikeInterface recording to the command's input files, and its result directory to a sorting."""

from __future__ import annotations

import csv
import json
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spikesort.command import run_command

if TYPE_CHECKING:
    from spikeinterface.core import BaseRecording, BaseSorting

Flag = bool | int | float | str | Path | Sequence[str] | None

SUPPORTED_DTYPES = {np.dtype(name).newbyteorder("<") for name in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "f4", "f8"]}
TEXT_COLUMNS = {"label", "label_reason"}
INTEGER_COLUMNS = {"group", "peak_channel", "spikes", "cluster_id"}
CHUNK_VALUES = 1 << 22


def sort(
    recording: BaseRecording, folder: str | Path | None = None, *, verbose: bool = False, **flags: Flag
) -> BaseSorting:
    """Sorts `recording`, with the same units in all segments. Pass it unfiltered: spikesort does the preprocessing.

    `folder` is the output directory for the results, the report and the NWB file; if it is None, they are deleted.
    Other keywords are flags of `spikesort run`, such as `threads=4`, `overwrite=True` or `format=["nwb", "phy"]`.
    """
    parent = None if folder is None else Path(folder).absolute().parent
    if parent is not None:
        parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".spikesort-", dir=parent) as name:
        scratch_directory = Path(name)
        output_directory = scratch_directory / "sorted" if folder is None else Path(folder).absolute()
        files, derived_flags = _prepare_sample_files(recording, scratch_directory)
        derived_flags |= {
            "rate": recording.sampling_frequency,
            "n_channels": recording.get_num_channels(),
            "out": output_directory,
        }
        derived_flags |= {
            "probe": _write_probe(recording, scratch_directory / "probe.csv"),
            "uv_per_count": _get_common_gain(recording),
        }
        run_command(["run", *_format_arguments(derived_flags | flags), *map(str, files)], verbose)
        sorting = read(
            output_directory, [recording.get_num_samples(segment) for segment in range(recording.get_num_segments())]
        )
    sorting.set_property("peak_channel_id", recording.channel_ids[sorting.get_property("peak_channel")])
    sorting.register_recording(recording)
    return sorting


def read(folder: str | Path, segment_samples: Sequence[int] | None = None) -> BaseSorting:
    """Reads the result directory `folder` as one segment, or as segments whose lengths are `segment_samples`."""
    # Imported lazily, so that the `spikesort` command does not pay for the import.
    from spikeinterface.core import NumpySorting

    run_metadata = json.loads(Path(folder, "run.json").read_text(encoding="utf-8"))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # NumPy warns of a table with no rows.
        spikes = np.loadtxt(Path(folder, "spikes.csv"), np.int64, delimiter=",", skiprows=1, usecols=(0, 1), ndmin=2)
    units, samples = spikes.reshape(-1, 2).T
    starts = np.cumsum([0, *(segment_samples or [0])[:-1]])
    split_indices = np.searchsorted(samples, starts[1:])
    sorting = NumpySorting.from_samples_and_labels(
        [part - start for part, start in zip(np.split(samples, split_indices), starts, strict=True)],
        np.split(units, split_indices),
        run_metadata["input"]["rate_hz"],
        unit_ids=np.arange(run_metadata["units"]),
    )
    with open(Path(folder, "units.csv"), encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    for index, name in enumerate(header[1:], 1):
        dtype = str if name in TEXT_COLUMNS else np.int64 if name in INTEGER_COLUMNS else np.float64
        empty_value = "" if name in TEXT_COLUMNS else "nan"
        sorting.set_property(name, np.array([row[index] or empty_value for row in rows], str).astype(dtype))
    sorting.annotate(spikesort_notes=run_metadata["notes"])
    return sorting


def _prepare_sample_files(recording: BaseRecording, scratch_directory: Path) -> tuple[list[Path], dict[str, Flag]]:
    """Returns one file of interleaved samples per segment, and the flags that describe their layout.

    These are the files of `recording` if the command can read them, and otherwise copies in `scratch_directory`.
    """
    dtype = np.dtype(recording.get_dtype())
    if dtype in SUPPORTED_DTYPES and recording.is_binary_compatible():
        binary = recording.get_binary_description()
        files = [Path(path).absolute() for path in binary["file_paths"]]
        if binary["time_axis"] == 0 and all(path.suffix in {".raw", ".dat", ".bin"} for path in files):
            return files, {"dtype": dtype.name, "header_bytes": binary["file_offset"]}
    dtype = dtype if dtype in SUPPORTED_DTYPES else np.dtype("<f4")
    files = [scratch_directory / f"segment{segment}.raw" for segment in range(recording.get_num_segments())]
    chunk_frames = max(1, CHUNK_VALUES // recording.get_num_channels())
    for segment, path in enumerate(files):
        sample_count = recording.get_num_samples(segment)
        with open(path, "wb") as file:
            for start in range(0, sample_count, chunk_frames):
                traces = recording.get_traces(
                    segment, start_frame=start, end_frame=min(sample_count, start + chunk_frames)
                )
                np.ascontiguousarray(traces, dtype).tofile(file)
    return files, {"dtype": dtype.name}


def _write_probe(recording: BaseRecording, path: Path) -> Path:
    """Writes the channel groups of `recording`, and its channel positions if it has any, to the CSV file `path`."""
    channel_count = recording.get_num_channels()
    groups = recording.get_channel_groups()
    columns = {"channel": np.arange(channel_count)}
    columns["group"] = np.unique(np.zeros(channel_count) if groups is None else groups, return_inverse=True)[1]
    if recording.has_channel_location():
        columns["x"], columns["y"] = recording.get_channel_locations().T
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def _get_common_gain(recording: BaseRecording) -> float | None:
    gains = recording.get_channel_gains()
    return float(gains[0]) if gains is not None and gains[0] > 0 and np.all(gains == gains[0]) else None


def _format_arguments(flags: dict[str, Flag]) -> Iterator[str]:
    for name, value in flags.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, list | tuple):
            yield f"{flag}={','.join(map(str, value))}"
        elif value is not None and value is not False:
            yield f"{flag}={value}"
