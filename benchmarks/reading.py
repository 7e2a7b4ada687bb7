#!/usr/bin/env python3
"""Measure how fast each format is read into float32, against the usual Python reader of that format.

Each file holds 64 channels of int16, and has been read from the disk into the page cache. Each time is the minimum CPU
time of several rounds, on one thread. It needs the packages of python/requirements.txt.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from hdmf.backends.hdf5 import H5DataIO
from neo import rawio
from scipy.io import wavfile
from spikeinterface.extractors.mdaextractors import DiskReadMda, writemda

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "python" / "tests"))
import rigs  # noqa: E402

CHANNELS = 64
SAMPLES = 2**20
TILE_SAMPLES = 2**14
COUNTS = rigs.generate_noise(SAMPLES, CHANNELS)

# Reads the samples from `start` to `end` as float32: in microvolts if `scaled`, else in counts.
TileReader = Callable[[int, int, bool], Any]
# The path to read, its rate, the name of the other reader, and a function that opens the file with that reader.
Case = tuple[Path, int, str, Callable[[], TileReader]]


def create_neo_case(kind: str, path: Path, rate: int, source: Path | None = None) -> Case:
    def open_reader() -> TileReader:
        reader = getattr(rawio, kind + "RawIO")(str(source or path))
        reader.parse_header()

        def read(start: int, end: int, scaled: bool) -> Any:
            raw = reader.get_analogsignal_chunk(0, 0, start, end, 0)
            return reader.rescale_signal_raw_to_float(raw, "float32", 0) if scaled else raw.astype(np.float32)

        return read

    return path, rate, "neo", open_reader


def convert_to_float(raw: Any, scaled: bool) -> Any:
    return raw.astype(np.float32) * np.float32(0.195) if scaled else raw.astype(np.float32)


def create_array_reader(array: Any) -> TileReader:
    return lambda start, end, scaled: convert_to_float(array[start:end], scaled)


def write_neuroscope(directory: Path) -> Case:
    np.save(directory / "a.npy", COUNTS)
    convert = [str(ROOT / "bin/spikesort"), "convert", "a.npy", "a.dat", "--rate=30000", "--uv-per-count=0.2"]
    subprocess.run(convert, cwd=directory, check=True, stdout=subprocess.DEVNULL)
    return create_neo_case("NeuroScope", directory / "a.dat", 30000, directory / "a.xml")


def write_spikeglx(directory: Path) -> Case:
    path = directory / "a_g0_t0.imec0.ap.bin"
    np.c_[COUNTS, COUNTS[:, 0]].tofile(path)
    gains = "".join(f"({c} 0 0 500 250 1)" for c in range(CHANNELS))
    names = "".join(f"(AP{c};{c}:{c})" for c in range(CHANNELS))
    path.with_suffix(".meta").write_text(
        f"fileName={path}\nnSavedChans={CHANNELS + 1}\nsnsApLfSy={CHANNELS},0,1\nimSampRate=30000\nimAiRangeMax=0.6\n"
        f"typeThis=imec\nfirstSample=0\nimDatPrb_pn=NP1000\n~imroTbl=(0,64){gains}\n~snsChanMap=(64,0,1){names}(SY0;64:64)\n"
    )
    return create_neo_case("SpikeGLX", path, 30000, directory)


def write_open_ephys_binary(directory: Path) -> Case:
    data = directory / "experiment1/recording1/continuous/stream"
    data.mkdir(parents=True)
    COUNTS.tofile(data / "continuous.dat")
    np.save(data / "sample_numbers.npy", np.arange(SAMPLES))
    channels = [{"channel_name": f"CH{c + 1}", "bit_volts": 0.195, "units": "uV"} for c in range(CHANNELS)]
    stream = {"folder_name": "stream/", "sample_rate": 30000, "num_channels": CHANNELS, "channels": channels}
    (data.parents[1] / "structure.oebin").write_text(json.dumps({"continuous": [stream], "events": []}))
    return create_neo_case("OpenEphysBinary", directory, 30000)


def write_open_ephys_legacy(directory: Path) -> Case:
    for c in range(CHANNELS):
        content = rigs.encode_continuous(f"CH{c + 1}", range(0, SAMPLES, 1024), COUNTS[:, c])
        (directory / f"100_CH{c + 1}.continuous").write_bytes(content)
    return create_neo_case("OpenEphys", directory, 30000)


def write_intan_single_file(directory: Path) -> Case:
    header = rigs.encode_intan_header("rhd", (3, 3), {"A": CHANNELS}, [])
    (directory / "a.rhd").write_bytes(header + rigs.encode_intan_blocks(COUNTS, np.arange(SAMPLES), 128, 0))
    return create_neo_case("Intan", directory / "a.rhd", 20000)


def write_intan_header(directory: Path) -> Case:
    (directory / "info.rhd").write_bytes(rigs.encode_intan_header("rhd", (3, 3), {"A": CHANNELS}, []))
    np.arange(SAMPLES, dtype="<i4").tofile(directory / "time.dat")
    return create_neo_case("Intan", directory / "info.rhd", 20000)


def write_intan_file_per_signal(directory: Path) -> Case:
    COUNTS.tofile(directory / "amplifier.dat")
    return write_intan_header(directory)


def write_intan_file_per_channel(directory: Path) -> Case:
    for c in range(CHANNELS):
        COUNTS[:, c].copy().tofile(directory / f"amp-A-{c:03}.dat")
    return write_intan_header(directory)


def write_blackrock(directory: Path) -> Case:
    (directory / "a.ns6").write_bytes(rigs.encode_nsx((3, 0), [(0, COUNTS)], [f"elec{c}" for c in range(CHANNELS)]))
    return create_neo_case("Blackrock", directory / "a.ns6", 30000)


def write_blackrock_ptp(directory: Path) -> Case:
    packets = ((t * 10**9 // 30000, COUNTS[t : t + 1]) for t in range(SAMPLES))
    (directory / "a.ns6").write_bytes(
        rigs.encode_nsx((3, 0), packets, [f"elec{c}" for c in range(CHANNELS)], ticks_per_second=10**9)
    )
    return create_neo_case("Blackrock", directory / "a.ns6", 30000)


def write_neuralynx(directory: Path) -> Case:
    for c in range(CHANNELS):
        records = zip(range(0, 10**9, 16000), COUNTS[:, c].reshape(-1, 512), strict=False)
        (directory / f"CSC{c + 1}.ncs").write_bytes(
            rigs.encode_ncs(f"CSC{c + 1}", c, records, extra="-InputInverted True")
        )
    return create_neo_case("Neuralynx", directory, 32000)


def write_nwb(directory: Path, **storage: Any) -> Case:
    rigs.write_nwb(directory / "a.nwb", {"raw": {"data": H5DataIO(COUNTS, **storage), "rate": 3e4}}, CHANNELS)
    return (
        directory / "a.nwb",
        30000,
        "h5py",
        lambda: create_array_reader(h5py.File(directory / "a.nwb")["acquisition/raw/data"]),
    )


def write_nwb_in_chunks(directory: Path) -> Case:
    return write_nwb(directory, chunks=(78125, CHANNELS))


def write_npy(directory: Path) -> Case:
    np.save(directory / "a.npy", COUNTS)
    return directory / "a.npy", 30000, "NumPy", lambda: create_array_reader(np.load(directory / "a.npy", mmap_mode="r"))


def write_mda(directory: Path) -> Case:
    writemda(COUNTS.T, str(directory / "a.mda"), dtype="int16")

    def open_reader() -> TileReader:
        reader = DiskReadMda(str(directory / "a.mda"))
        return lambda start, end, scaled: convert_to_float(
            reader.readChunk(i1=0, N1=CHANNELS, i2=start, N2=end - start), scaled
        )

    return directory / "a.mda", 30000, "SpikeInterface", open_reader


def write_wav(directory: Path) -> Case:
    wavfile.write(directory / "a.wav", 30000, COUNTS)
    return (
        directory / "a.wav",
        30000,
        "SciPy",
        lambda: create_array_reader(wavfile.read(directory / "a.wav", mmap=True)[1]),
    )


def reload_page_cache(directory: Path) -> None:
    """Evict and reread the files in `directory`, so that the page cache does not depend on the size of the writes."""
    for path in filter(Path.is_file, directory.rglob("*")):
        with open(path, "rb", buffering=0) as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while file.read(2**17):
                pass


def time_peer(open_reader: Callable[[], TileReader]) -> list[float]:
    """Return the CPU seconds to open, to read in counts and to read in microvolts."""
    best = [np.inf] * 3
    for scaled in [False, True] * 3:
        before = time.thread_time()
        read = open_reader()
        ready = time.thread_time()
        for start in range(0, SAMPLES, TILE_SAMPLES):
            read(start, start + TILE_SAMPLES, scaled)
        del read
        best[1 + scaled] = min(best[1 + scaled], time.thread_time() - ready)
        best[0] = min(best[0], ready - before)
    return best


def time_spikesort(path: Path, rate: int) -> list[float]:
    source = ROOT / "benchmarks/src/main/java/org/spikesort/benchmarks/ReadRate.java"
    java = ["java", "--add-modules=jdk.incubator.vector", f"@{ROOT}/bin/jvm.options"]
    command = [*java, "-cp", str(ROOT / "target/launcher/lib/*"), str(source), str(path), str(rate), str(TILE_SAMPLES)]
    return [float(line) for line in subprocess.check_output(command, stderr=subprocess.DEVNULL).split()]


def main() -> None:
    subprocess.run([ROOT / "bin/spikesort", "--version"], check=True)
    print("| Format | spikesort / | To counts, MB/s | To microvolts, MB/s | Opening, ms |")
    print("|---" * 5 + "|")
    formats: list[Callable[[Path], Case]] = [
        write_neuroscope,
        write_spikeglx,
        write_open_ephys_binary,
        write_open_ephys_legacy,
    ]
    formats += [
        write_intan_single_file,
        write_intan_file_per_signal,
        write_intan_file_per_channel,
        write_blackrock,
        write_blackrock_ptp,
        write_neuralynx,
    ]
    formats += [write_nwb, write_nwb_in_chunks, write_npy, write_mda, write_wav]
    for write in formats:
        format_name = write.__name__.removeprefix("write_")
        if len(sys.argv) > 1 and format_name not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as directory:
            path, rate, peer_name, open_reader = write(Path(directory))
            reload_page_cache(Path(directory))
            opening, *reading = zip(time_spikesort(path, rate), time_peer(open_reader), strict=True)
        cells = [" / ".join(f"{COUNTS.nbytes / 1e6 / time_s:.0f}" for time_s in pair) for pair in reading]
        cells.append(" / ".join(f"{1e3 * time_s:.1f}" for time_s in opening))
        print(f"| {format_name} | {peer_name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
