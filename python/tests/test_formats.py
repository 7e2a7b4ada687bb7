"""Every reader against neo, ProbeInterface, pynwb, SpikeInterface, NumPy or SciPy."""

import json
import shutil
from datetime import datetime

import numpy as np
import pandas
import probeinterface
import pytest
import rigs
from conftest import DATA, get_info, requires_data, run_spikesort
from neo import rawio
from neo.rawio import spikeglxrawio
from numpy.testing import assert_allclose, assert_array_equal
from spikeinterface.extractors.neuropixels_utils import get_neuropixels_sample_shifts_from_probe

FORMATS = DATA / "formats"
pytestmark = pytest.mark.filterwarnings("ignore")


def assert_matches_neo(actual, reader, stream=0, columns=None, clock=True):
    """Asserts that the samples in microvolts, the rate and the clock's start time match those of neo's `reader`."""
    reader.parse_header()
    segments = range(reader.segment_count(0))
    raw = np.concatenate([reader.get_analogsignal_chunk(0, s, stream_index=stream) for s in segments])
    channels = reader.header["signal_channels"]
    channels = channels[channels["stream_id"] == reader.header["signal_streams"]["id"][stream]]
    to_uv = np.array([{"mV": 1e3, "V": 1e6}.get(unit, 1) for unit in channels["units"]])
    uv = (reader.rescale_signal_raw_to_float(raw, "float64", stream_index=stream) * to_uv)[:, columns or slice(None)]
    assert actual.uv.shape == uv.shape
    assert_allclose(
        actual.uv, uv, rtol=1e-6, atol=1e-6 if actual.step_uv == pytest.approx(actual.uv_per_count) else actual.step_uv
    )
    assert actual.samples == len(raw)
    assert actual.rate_hz == pytest.approx(reader.get_signal_sampling_rate(stream), rel=1e-9)
    if clock:
        start = reader.get_signal_t_start(0, 0, stream) + getattr(reader, "global_t_start", 0)
        assert actual.clock_start_s == pytest.approx(start, abs=1e-6)


def read_segments(actual):
    return pandas.read_csv(actual.converted.with_suffix(".segments.csv"))


def get_local_start_time(actual):
    return datetime.fromisoformat(actual.start_time).replace(tzinfo=None)


@requires_data
@pytest.mark.parametrize("xml", ["formats/neuroscope/A2929-200711.xml", "henze/xml/d5331/d533101.xml"])
def test_reads_neuroscope(xml, tmp_path, read_recording):
    shutil.copy(DATA / xml, tmp_path / "a.xml")
    rigs.generate_noise(500, 16).tofile(tmp_path / "a.dat")
    actual = read_recording(tmp_path / "a.dat")
    # neo does not apply the offset.
    actual.uv += actual.step_uv * (2048 if "henze" in xml else 0)
    assert_matches_neo(actual, rawio.NeuroScopeRawIO(str(tmp_path / "a.xml")), clock=False)


@requires_data
@pytest.mark.parametrize("meta", sorted(FORMATS.glob("spikeglx/*.meta")), ids=lambda path: path.name)
def test_reads_spikeglx(meta, tmp_path, read_recording):
    copy = shutil.copy(meta, tmp_path / "run_g0_t0.imec0.ap.meta")
    fields = probeinterface.neuropixels_tools.parse_spikeglx_meta(copy)
    counts = rigs.generate_noise(20, int(fields["nSavedChans"]))
    counts.tofile(copy.with_suffix(".bin"))
    actual = read_recording(copy.with_suffix(".bin"))

    probe = probeinterface.read_spikeglx(copy)
    assert_allclose(actual.positions_um, probe.contact_positions)
    shanks = np.zeros(len(actual.positions_um)) if probe.shank_ids is None else probe.shank_ids
    assert actual.groups == [np.flatnonzero(shanks == shank).tolist() for shank in np.unique(shanks)]
    shifts = get_neuropixels_sample_shifts_from_probe(probe)
    assert_allclose(actual.delays_samples, 0 * shifts if "catGTCmdline0" in fields else shifts)
    assert get_local_start_time(actual) == datetime.fromisoformat(
        fields.get("fileCreateTime_original", fields["fileCreateTime"])
    )

    assert_array_equal(actual.counts, counts[:, : len(shifts)])
    if probe.model_name == "NP1110":
        # neo cannot read this probe's gain, so it is computed from ProbeInterface's ADC annotations.
        annotations = probe.annotations
        gain = 1e6 * annotations["adc_range_vpp"] / 2 ** annotations["adc_bit_depth"] / annotations["ap_gain"]
    else:
        gain = spikeglxrawio.extract_stream_info(copy, spikeglxrawio.read_meta_file(copy))["channel_gains"][0]
    assert actual.uv_per_count == pytest.approx(gain)
    assert actual.rate_hz == float(fields["imSampRate"])
    assert actual.clock_start_s == pytest.approx(float(fields["firstSample"]) / actual.rate_hz)
    assert probeinterface.read_probeinterface(actual.converted.with_suffix(".probe.json")).get_contact_count() == len(
        shifts
    )


@requires_data
def test_reads_spikeglx_run_with_two_triggers_and_mixed_gains(tmp_path, read_recording):
    text = (FORMATS / "spikeglx/Noise_g0_t0.imec0.ap.meta").read_text().replace("(3 0 0 500 ", "(3 0 0 250 ")
    for trigger, first in enumerate([177385, 277385]):
        meta = tmp_path / "run" / f"Noise_g0_t{trigger}.imec0.ap.meta"
        meta.parent.mkdir(exist_ok=True)
        meta.write_text(text.replace("=177385", f"={first}").replace("_g0_t0", f"_g0_t{trigger}"))
        rigs.generate_noise(100, 385, trigger).tofile(meta.with_suffix(".bin"))
    actual = read_recording(tmp_path / "run")
    assert_matches_neo(actual, rawio.SpikeGLXRawIO(tmp_path / "run"))
    assert_allclose(read_segments(actual).time_s, [0, 100000 / actual.rate_hz], atol=1e-6)


def populate_streams(structure, sample_numbers, name="sample_numbers.npy"):
    """Writes samples and `sample_numbers` for each stream in `structure`, and removes its events, which lack files."""
    content = json.loads(structure.read_text()) | {"events": [], "spikes": []}
    structure.write_text(json.dumps(content))
    for stream in content["continuous"]:
        directory = structure.parent / "continuous" / stream["folder_name"]
        directory.mkdir(parents=True, exist_ok=True)
        if not (directory / "continuous.dat").exists():
            rigs.generate_noise(len(sample_numbers), stream["num_channels"]).tofile(directory / "continuous.dat")
        np.save(directory / name, sample_numbers)


def copy_writable(source, target):
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for directory in [target, *target.rglob("*/")]:
        directory.chmod(0o755)
    return target


def find_stream_index(reader, part):
    reader.parse_header()
    return next(i for i, name in enumerate(reader.header["signal_streams"]["name"]) if part in name)


@requires_data
def test_reads_open_ephys_binary_sample(tmp_path, read_recording):
    assert get_info(FORMATS / "openephys/binary").samples == 66438
    recording = copy_writable(FORMATS / "openephys/binary", tmp_path / "oe/experiment1/recording1")
    populate_streams(recording / "structure.oebin", np.arange(66438) + 4000, "timestamps.npy")
    assert "hippocampus" in run_spikesort("info", recording, expected_status=2).stderr
    reader = rawio.OpenEphysBinaryRawIO(tmp_path / "oe")
    assert_matches_neo(read_recording(tmp_path / "oe", "--stream", "hippo"), reader, find_stream_index(reader, "hippo"))


@requires_data
@pytest.mark.parametrize("name", ["OE_Neuropix-PXI-NP1-binary", "OE_Neuropix-PXI-NP2-4shank-binary"])
def test_reads_open_ephys_neuropixels(name, tmp_path, read_recording):
    directory = copy_writable(FORMATS / "openephys/headers" / name, tmp_path / "oe")
    populate_streams(next(directory.rglob("structure.oebin")), np.arange(50) + 123456)
    actual = read_recording(directory)
    reader = rawio.OpenEphysBinaryRawIO(directory)
    stream = find_stream_index(reader, "ProbeA")
    assert_matches_neo(actual, reader, stream)
    stream_name = str(reader.header["signal_streams"]["name"][stream])
    probe = probeinterface.read_openephys_neuropixels(next(directory.rglob("settings.xml")), stream_name=stream_name)
    assert_allclose(actual.positions_um, probe.contact_positions)
    assert_allclose(actual.delays_samples, get_neuropixels_sample_shifts_from_probe(probe))


def test_reads_open_ephys_shanks_before_version_0_6(tmp_path):
    shanks, rows, columns = np.arange(384) // 96, np.arange(384) % 96 // 2 + 7, np.arange(384) % 2
    tables = {
        "CHANNELS": [f"0:{shank}" for shank in shanks],
        "ELECTRODE_XPOS": 8 + 32 * columns + 250 * shanks,
        "ELECTRODE_YPOS": 15 * rows + 250 * shanks,
    }
    inner = "".join(f"<{tag} " + " ".join(f'CH{c}="{v}"' for c, v in enumerate(tables[tag])) + "/>" for tag in tables)
    (tmp_path / "settings.xml").write_text(
        '<SETTINGS><INFO><VERSION>0.5.5.3</VERSION></INFO><SIGNALCHAIN><PROCESSOR name="Sources/Neuropix-PXI"'
        ' NodeId="100" libraryVersion="0.3.3"><EDITOR><NP_PROBE slot="2" port="1" dock="1"'
        ' probe_serial_number="1" probe_part_number="NP2010"'
        f' probe_name="Neuropixels 2.0 - Multishank">{inner}</NP_PROBE></EDITOR></PROCESSOR></SIGNALCHAIN></SETTINGS>'
    )
    data = tmp_path / "experiment1/recording1/continuous/Neuropix-PXI-100.0"
    data.mkdir(parents=True)
    rigs.generate_noise(50, 384).tofile(data / "continuous.dat")
    channels = [{"channel_name": f"CH{c + 1}", "bit_volts": 0.195, "units": "uV"} for c in range(384)]
    stream = {"folder_name": data.name + "/", "sample_rate": 30000, "num_channels": 384, "channels": channels}
    (data.parents[1] / "structure.oebin").write_text(json.dumps({"continuous": [stream]}))
    actual = get_info(tmp_path)
    probe = probeinterface.read_openephys_neuropixels(tmp_path / "settings.xml")
    assert_allclose(actual.positions_um, probe.contact_positions)
    assert actual.groups == np.arange(384).reshape(4, 96).tolist()


@requires_data
def test_reads_open_ephys_gaps_and_analogue_inputs(tmp_path, read_recording):
    recording = copy_writable(FORMATS / "openephys/headers/v0.6.7", tmp_path / "oe/experiment1/recording1")
    structure = recording / "structure.oebin"
    structure.write_text(structure.read_text().replace('"CH16"', '"ADC1"'))
    populate_streams(structure, np.r_[500:3500, 3501:4000, 44000:45000])
    actual = read_recording(next(recording.rglob("continuous.dat")))
    assert_matches_neo(actual, rawio.OpenEphysBinaryRawIO(tmp_path / "oe"))
    assert actual.neural_channels == list(range(15))
    assert read_segments(actual).first_sample.tolist() == [0, 3000, 3499]
    assert_allclose(read_segments(actual).clock_s * 40000, [500, 3501, 44000])


@requires_data
def test_reads_open_ephys_legacy_sample(read_recording):
    actual = read_recording(FORMATS / "openephys/legacy")
    assert_matches_neo(actual, rawio.OpenEphysRawIO(FORMATS / "openephys/legacy"))
    assert get_local_start_time(actual) == datetime(2025, 4, 3, 13, 38, 45)
    assert_array_equal(read_recording(*FORMATS.glob("openephys/legacy/*.continuous")).counts, actual.counts)


def test_reads_open_ephys_legacy_with_a_late_channel_and_a_gap(tmp_path, read_recording):
    (tmp_path / "oe").mkdir()
    timestamps = 1024 * np.array([1, 2, 3, 4, 7, 8])
    counts = rigs.generate_noise(6 * 1024, 3)
    for c, name in enumerate(["CH2", "CH10", "AUX1"]):
        late = name == "CH10"
        (tmp_path / f"oe/100_{name}.continuous").write_bytes(
            rigs.encode_continuous(name, timestamps[late:], counts[1024 * late :, c])
        )
    actual = read_recording(tmp_path / "oe")
    reader = rawio.OpenEphysRawIO(tmp_path / "oe")
    reader.parse_header()
    # neo fills the gap with zeros.
    assert_array_equal(
        actual.counts, np.delete(reader.get_analogsignal_chunk(stream_index=0), np.s_[3072:5120], axis=0)
    )
    assert_allclose(read_segments(actual).clock_s * 30000, [2048, 7168], atol=0.1)


@requires_data
@pytest.mark.parametrize("name", ["sampledata.rhd", "sample_ofps/info.rhd"])
def test_reads_intan_samples(name, read_recording):
    assert_matches_neo(read_recording(FORMATS / "intan" / name), rawio.IntanRawIO(FORMATS / "intan" / name))


@pytest.mark.parametrize(
    ("kind", "version", "other_types", "dc_amplifiers", "block_samples", "other_words"),
    [
        ("rhd", (1, 0), [1, 2, 3, 4, 4], False, 60, 15 + 1 + 60 + 60),
        ("rhd", (1, 5), [1, 1, 5], False, 60, 30 + 60),
        ("rhd", (3, 3), [2, 3, 3, 4, 5], False, 128, 1 + 4 * 128),
        ("rhs", (1, 0), [3, 4, 5, 5, 6], False, 128, (5 + 4) * 128),
        ("rhs", (3, 3), [], True, 128, 10 * 128),
    ],
)
def test_reads_intan_single_files(
    kind, version, other_types, dc_amplifiers, block_samples, other_words, tmp_path, read_recording
):
    header = rigs.encode_intan_header(kind, version, {"A": 3, "C": 2}, other_types, dc_amplifiers)
    path = tmp_path / f"rat_240131_235959.{kind}"
    path.write_bytes(
        header
        + rigs.encode_intan_blocks(
            rigs.generate_noise(5 * block_samples, 5), np.arange(5 * block_samples), block_samples, other_words
        )
    )
    actual = read_recording(path)
    assert_matches_neo(actual, rawio.IntanRawIO(path))
    assert actual.groups == [[0, 1, 2], [3, 4]]
    assert get_local_start_time(actual) == datetime(2024, 1, 31, 23, 59, 59)


@pytest.mark.parametrize("kind", ["rhd", "rhs"])
def test_reads_intan_file_per_channel(kind, tmp_path, read_recording):
    (tmp_path / f"info.{kind}").write_bytes(rigs.encode_intan_header(kind, (3, 3), {"A": 3}, []))
    np.arange(1000, dtype="<i4").tofile(tmp_path / "time.dat")
    for c in range(3):
        rigs.generate_noise(1000, 1, c).tofile(tmp_path / f"amp-A-{c:03}.dat")
    assert_matches_neo(read_recording(tmp_path), rawio.IntanRawIO(tmp_path / f"info.{kind}"))


def test_reads_intan_directory_with_timestamp_wraparound(tmp_path, read_recording):
    counts = rigs.generate_noise(1280, 2)
    timestamps = 2**31 - 700 + np.arange(1280)
    header = rigs.encode_intan_header("rhd", (3, 3), {"A": 2}, [])
    for name, part in [("rat_240131_120000.rhd", np.s_[:640]), ("rat_240131_120100.rhd", np.s_[640:])]:
        (tmp_path / name).write_bytes(header + rigs.encode_intan_blocks(counts[part], timestamps[part], 128, 0))
    actual = read_recording(tmp_path)
    assert_array_equal(actual.counts, counts)
    assert actual.excluded == []


@requires_data
@pytest.mark.parametrize("name", ["Test_anonymized.ns3", "test_NEURALCD_raw.ns3"])
def test_reads_blackrock_samples(name, read_recording):
    assert_matches_neo(read_recording(FORMATS / "blackrock" / name), rawio.BlackrockRawIO(FORMATS / "blackrock" / name))


@requires_data
def test_reads_blackrock_version_2_1(read_recording):
    path = FORMATS / "blackrock/test_NEURALSG_raw.ns3"
    actual = read_recording(path)
    reader = rawio.BlackrockRawIO(path)
    reader.parse_header()
    # neo omits the last frame.
    assert_array_equal(actual.counts[:-1], reader.get_analogsignal_chunk(stream_index=0))
    assert (actual.rate_hz, actual.uv_per_count) == (reader.get_signal_sampling_rate(0), None)


@pytest.mark.parametrize("version", [(2, 3), (3, 0)])
def test_reads_blackrock_with_a_pause(version, tmp_path, read_recording):
    packets = [(300, rigs.generate_noise(400, 3)), (30300, rigs.generate_noise(200, 3, 1))]
    (tmp_path / "a.ns6").write_bytes(rigs.encode_nsx(version, packets, ["elec1", "elec2", "ainp1"]))
    actual = read_recording(tmp_path / "a.ns6")
    assert_matches_neo(actual, rawio.BlackrockRawIO(tmp_path / "a.ns6", gap_tolerance_ms=1), columns=[0, 1])
    assert_allclose(read_segments(actual).time_s, [0, 1])
    assert actual.start_time == "2024-05-06T07:08:09.26Z"


def test_reads_blackrock_with_per_frame_timestamps(tmp_path, read_recording):
    counts = rigs.generate_noise(600, 2)
    timestamps = 1_700_000_000 * 10**9 + (np.r_[0:400, 900:1100] * 1e9 / 30000).astype(int)
    packets = [(timestamp, counts[t : t + 1]) for t, timestamp in enumerate(timestamps)]
    (tmp_path / "a.ns6").write_bytes(rigs.encode_nsx((3, 0), packets, ["elec1", "elec2"], ticks_per_second=10**9))
    actual = read_recording(tmp_path / "a.ns6")
    assert_matches_neo(actual, rawio.BlackrockRawIO(tmp_path / "a.ns6", gap_tolerance_ms=1))
    assert read_segments(actual).first_sample.tolist() == [0, 400]


@requires_data
@pytest.mark.parametrize("name", ["LAHC1.ncs", "LAHCu1.ncs"])
def test_reads_neuralynx_samples(name, read_recording):
    actual = read_recording(FORMATS / "neuralynx" / name)
    reader = rawio.NeuralynxRawIO(FORMATS / "neuralynx", include_filenames=[name], gap_tolerance_ms=0.01)
    assert_matches_neo(actual, reader)
    assert (actual.segments, get_local_start_time(actual)) == (1, datetime(2023, 11, 2, 13, 39, 27))
    assert get_info(FORMATS / "neuralynx").rate_hz == 32000


def test_reads_neuralynx_with_a_gap_a_short_record_and_mixed_gains(tmp_path, read_recording):
    (tmp_path / "nlx").mkdir()
    times = [1_000_000, 1_016_000, 1_032_000, 5_000_000, 5_016_000]
    for number, volts, inverted in [(1, 3e-8, False), (2, 6e-8, True), (10, 3e-8, False)]:
        counts = [rigs.generate_noise(length, 1, number + i) for i, length in enumerate([512, 512, 100, 512, 512])]
        content = rigs.encode_ncs(
            f"CSC{number}", number, zip(times, counts, strict=True), volts, f"-InputInverted {inverted}"
        )
        (tmp_path / f"nlx/CSC{number}.ncs").write_bytes(content)
    actual = read_recording(tmp_path / "nlx")
    names = ["CSC1.ncs", "CSC2.ncs", "CSC10.ncs"]
    readers = [rawio.NeuralynxRawIO(tmp_path / "nlx", include_filenames=[n], gap_tolerance_ms=0.01) for n in names]
    for column, reader in zip(actual.uv.T.copy(), readers, strict=True):
        actual.uv = column[:, None]
        assert_matches_neo(actual, reader)
    assert read_segments(actual)[["first_sample", "clock_s"]].values.tolist() == [[0, 1], [1124, 5]]


def test_reads_neuralynx_filter_delay_continuation_and_an_empty_channel(tmp_path, read_recording):
    counts = rigs.generate_noise(1024, 2)
    late = "-DspDelayCompensation Disabled\r\n-DspFilterDelay_us 1000"
    (tmp_path / "CSC1.ncs").write_bytes(rigs.encode_ncs("CSC1", 1, [(16000, counts[:512, 0])]))
    (tmp_path / "CSC1_0001.ncs").write_bytes(rigs.encode_ncs("CSC1", 1, [(32000, counts[512:, 0])]))
    (tmp_path / "CSC2.ncs").write_bytes(rigs.encode_ncs("CSC2", 2, []))
    records = [(16000, counts[:512, 1]), (32000, counts[512:, 1])]
    (tmp_path / "CSC3.ncs").write_bytes(rigs.encode_ncs("CSC3", 3, records, extra=late))
    actual = read_recording(tmp_path)
    assert (actual.neural_channels, actual.excluded) == ([0, 2], [])
    assert_array_equal(actual.counts, np.c_[counts[:-32, 0], counts[32:, 1]])
