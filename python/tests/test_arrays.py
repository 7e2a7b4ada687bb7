"""NWB files and plain arrays, against the readers and writers of pynwb, NumPy, SciPy and SpikeInterface."""

from datetime import datetime, timedelta

import numpy as np
import pynwb
import pytest
import rigs
from conftest import DATA, requires_data, run_spikesort
from hdmf.backends.hdf5 import H5DataIO
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import wavfile
from spikeinterface.extractors.mdaextractors import writemda

FORMATS = DATA / "formats"
pytestmark = pytest.mark.filterwarnings("ignore")


def assert_matches_pynwb(actual, path, name):
    with pynwb.NWBHDF5IO(path) as io:
        file = io.read()
        series = file.acquisition[name]
        assert_allclose(actual.uv, 1e6 * series.get_data_in_units(), atol=0.51 * actual.step_uv, rtol=1e-6)
        times = series.get_timestamps()[:]
        assert actual.clock_start_s == times[0]
        start = file.session_start_time + timedelta(seconds=times[0])
        assert abs(datetime.fromisoformat(actual.start_time) - start) <= timedelta(microseconds=1)
        return times, series.electrodes.to_dataframe()


@requires_data
@pytest.mark.parametrize("name", ["esdata0", "esdata1"])
def test_reads_nwb_sample(name, read_recording):
    path = FORMATS / "nwb/testContinuousRecording1.nwb"
    actual = read_recording(path, "--stream", name)
    times, _ = assert_matches_pynwb(actual, path, name)
    assert actual.rate_hz == pytest.approx(99 / (times[-1] - times[0]))
    assert actual.segments == 1


@pytest.mark.parametrize(
    "storage",
    [{}, {"chunks": (700, 4)}, {"chunks": (700, 4), "compression": "gzip", "shuffle": True}, {"compression": "lzf"}],
    ids=["contiguous", "chunked", "gzip", "lzf"],
)
@pytest.mark.parametrize("has_timestamps", [False, True])
def test_reads_nwb_storage_layouts(storage, has_timestamps, tmp_path, read_recording):
    clock = (
        {"timestamps": 7 + np.r_[0:2000, 2500:3500] / 25000} if has_timestamps else {"rate": 25e3, "starting_time": 7.0}
    )
    raw = {"data": H5DataIO(rigs.generate_noise(3000, 6), **storage), "conversion": 2e-7, "offset": 4e-6, **clock}
    rigs.write_nwb(tmp_path / "a.nwb", {"raw": raw, "lfp": {"data": rigs.generate_noise(100, 6), "rate": 1e3}}, 6)
    actual = read_recording(tmp_path / "a.nwb")
    _, electrodes = assert_matches_pynwb(actual, tmp_path / "a.nwb", "raw")
    assert (actual.rate_hz, actual.segments, actual.groups) == (25000, 1 + has_timestamps, [[0, 2, 4], [1, 3, 5]])
    assert_array_equal(actual.positions_um, electrodes[["rel_x", "rel_y"]])


@pytest.mark.parametrize("dtype", ["<i2", ">i4", "<f4"])
@pytest.mark.parametrize(("transposed", "order"), [(False, "C"), (False, "F"), (True, "C"), (True, "F")])
def test_reads_npy(dtype, transposed, order, tmp_path):
    counts = rigs.generate_noise(300, 3)
    np.save(tmp_path / "a.npy", np.array(counts.T if transposed else counts, dtype, order=order))
    run_spikesort("convert", tmp_path / "a.npy", tmp_path / "a.dat", "--rate", 30000)
    assert_array_equal(np.fromfile(tmp_path / "a.dat", "<i2").reshape(-1, 3), counts)


@pytest.mark.parametrize("dtype", ["int16", "int32", "float32", "float64"])
def test_reads_mda(dtype, tmp_path, read_recording):
    counts = rigs.generate_noise(300, 2)
    writemda(counts.T, str(tmp_path / "raw.mda"), dtype=dtype)
    (tmp_path / "params.json").write_text('{"samplerate": 24000}')
    np.savetxt(tmp_path / "geom.csv", [[0, 1.5], [20, 30]], delimiter=",")
    actual = read_recording(tmp_path / "raw.mda")
    assert_array_equal(actual.counts, counts)
    assert (actual.rate_hz, actual.positions_um) == (24000, [[0, 1.5], [20, 30]])


@pytest.mark.parametrize(("dtype", "offset"), [("u1", 128), ("i2", 0), ("i4", 0), ("f4", 0), ("f8", 0)])
def test_reads_wav(dtype, offset, tmp_path, read_recording):
    counts = rigs.generate_noise(301, 3) // 16
    wavfile.write(tmp_path / "a.wav", 44100, (counts + offset).astype(dtype))
    actual = read_recording(tmp_path / "a.wav")
    assert_array_equal(actual.counts, counts)
    assert actual.rate_hz == 44100
