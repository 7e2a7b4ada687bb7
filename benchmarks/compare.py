#!/usr/bin/env python3
"""Run spikesort and other sorters on the same recordings, score them identically, and print a Markdown table.

Give simulated layouts, or your own int16 recording: with its true spikes, or without, to have known spikes added.
The other sorters run through SpikeInterface, each in a process of its own; see benchmarks/requirements.txt.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import layouts
import numpy as np
import pandas
import probeinterface
import spikeinterface.full as si

LAUNCHER = Path(__file__).resolve().parents[1] / "bin" / "spikesort"
TETRODE_UM = np.array([[0.0, 0], [0, 20], [20, 0], [20, 20]])
TABLE_HEADER = "| Recording | Sorter | Accuracy | Cells above 0.8 | Units | Seconds |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Case:
    name: str
    recording: str
    probe: str
    rate_hz: float
    channels: int
    truth: str
    has_sidecars: bool = False  # If true, spikesort reads the layout from the files beside `recording`.

    def open_recording(self) -> Any:
        recording = si.read_binary(self.recording, self.rate_hz, "int16", self.channels, gain_to_uV=0.2, offset_to_uV=0)
        recording.set_probegroup(probeinterface.read_probeinterface(self.probe))
        return recording


def store_case(name: str, generated: tuple[Any, Any], directory: Path, counts_per_unit: float) -> Case:
    recording, truth = generated
    if not (directory / "truth.csv").exists():
        layouts.save_case(recording, truth, directory, counts_per_unit)
    rate, channels = recording.sampling_frequency, recording.get_num_channels()
    files = [str(directory / file) for file in ("recording.dat", "probe.json", "truth.csv")]
    return Case(name, files[0], files[1], rate, channels, files[2])


def build_cases(args: argparse.Namespace, scratch_directory: Path) -> list[Case]:
    if args.recording is None:
        simulations = [(f"{name}-{seed}", layouts.LAYOUTS[name], seed) for name in args.layouts for seed in args.seeds]
        return [
            store_case(name, layouts.simulate_recording(layout, seed), scratch_directory / name, 5)
            for name, layout, seed in simulations
        ]
    if args.probe is None:
        args.probe = scratch_directory / "tetrode.json"
        probeinterface.write_probeinterface(args.probe, layouts.create_probe(TETRODE_UM))
    user_case = Case(
        args.recording.stem, str(args.recording), str(args.probe), args.rate, args.n_channels, str(args.truth)
    )
    if args.truth is not None:
        return [user_case]
    named_seeds = [(f"{user_case.name}-hybrid-{seed}", seed) for seed in args.seeds]
    return [
        store_case(name, layouts.create_hybrid(user_case.open_recording(), seed), scratch_directory / name, 1)
        for name, seed in named_seeds
    ]


def sort_with_peer(peer: str, case: Case, output_directory: Path) -> None:
    """Run `peer` with its defaults, but without motion correction, and adapted to a low rate or few channels."""
    settings: dict[str, Any] = {}
    if peer == "kilosort4":
        settings = {"nblocks": 0, "torch_device": "cpu", "nearest_templates": min(100, case.channels)}
        settings |= {"do_CAR": case.channels > 4, "nearest_chans": min(10, case.channels)}
    elif case.rate_hz < 15001:
        settings["freq_max"] = 0.45 * case.rate_hz
    if "apply_motion_correction" in si.get_default_sorter_params(peer):
        settings["apply_motion_correction"] = False
    si.set_global_job_kwargs(n_jobs=-1, progress_bar=False)
    spikes = si.run_sorter(peer, case.open_recording(), folder=output_directory / "work", **settings).to_spike_vector()
    rows = np.column_stack([spikes["unit_index"], spikes["sample_index"]])
    np.savetxt(output_directory / "spikes.csv", rows, "%d", ",", header="unit,sample", comments="")
    shutil.rmtree(output_directory / "work")


def read_sorting(table: Path, rate_hz: float) -> Any:
    rows = pandas.read_csv(table)
    return si.NumpySorting.from_samples_and_labels([rows["sample"].values], [rows["unit"].values], rate_hz)


def benchmark_sorter(sorter: str, case: Case, output_directory: Path, launcher: Path = LAUNCHER) -> str:
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    layout = ["--probe", case.probe, "--rate", str(case.rate_hz), "--n-channels", str(case.channels)]
    command = [
        str(launcher),
        "run",
        case.recording,
        *([] if case.has_sidecars else layout),
        "--out",
        str(output_directory),
    ]
    if sorter != "spikesort":
        command = [sys.executable, __file__, "--peer", sorter, json.dumps(asdict(case)), str(output_directory)]
    start = time.perf_counter()
    process = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if process.returncode:
        print(process.stderr, file=sys.stderr)
        return f"| {case.name} | {sorter} | failed | | | |"
    sorting = read_sorting(output_directory / "spikes.csv", case.rate_hz)
    comparison = si.compare_sorter_to_ground_truth(
        read_sorting(Path(case.truth), case.rate_hz), sorting, delta_time=0.4
    )
    accuracy = comparison.get_performance()["accuracy"].astype(float)
    recovered = f"{(accuracy >= 0.8).sum()} of {len(accuracy)}"
    return (
        f"| {case.name} | {sorter} | {accuracy.mean():.3f} | {recovered} | {sorting.get_num_units()} | {seconds:.1f} |"
    )


def main() -> None:
    if sys.argv[1:2] == ["--peer"]:
        return sort_with_peer(sys.argv[2], Case(**json.loads(sys.argv[3])), Path(sys.argv[4]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sorters", nargs="+", default=["spikesort", "lupin"], help="as SpikeInterface names them")
    parser.add_argument("--layouts", nargs="+", default=list(layouts.LAYOUTS), choices=layouts.LAYOUTS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[6])
    parser.add_argument("--recording", type=Path, help="interleaved int16")
    parser.add_argument("--rate", type=float)
    parser.add_argument("--n-channels", type=int, default=4)
    parser.add_argument("--probe", type=Path, help="ProbeInterface .json; not needed for one tetrode")
    parser.add_argument("--truth", type=Path, help="a CSV file with the columns unit and sample")
    parser.add_argument("--keep", type=Path, help="a directory in which to keep recordings and results")
    args = parser.parse_args()
    if args.recording and (not args.rate or (args.n_channels != 4 and not args.probe)):
        parser.error("a recording needs --rate, and --probe unless it is one tetrode")
    subprocess.run([LAUNCHER, "--version"], check=True, stdout=sys.stderr)
    print(TABLE_HEADER)
    with tempfile.TemporaryDirectory() as temporary:
        scratch_directory = args.keep or Path(temporary)
        scratch_directory.mkdir(parents=True, exist_ok=True)
        for case in build_cases(args, scratch_directory):
            for sorter in args.sorters:
                print(benchmark_sorter(sorter, case, scratch_directory / case.name / sorter), flush=True)


if __name__ == "__main__":
    main()
