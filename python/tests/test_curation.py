"""phy and NeuroSuite output in third-party readers, export of curated directories, and NWB files for DANDI."""

import json
import os
import shutil
import time
from xml.etree import ElementTree

import numpy as np
import pandas
import pynwb
import pytest
import rigs
from conftest import get_synthetic_result, run_spikesort, validate_result
from numpy.testing import assert_allclose, assert_array_equal
from nwbinspector import Importance, inspect_nwbfile, load_config
from phylib.io.model import load_model
from scipy.signal import butter, sosfiltfilt
from spikeinterface.extractors import read_neuroscope_sorting, read_phy

pytestmark = pytest.mark.filterwarnings("ignore")

METADATA = """\
NWBFile:
  session_description: A linear track
  session_start_time: 2024-05-31 14:30:00+02:00
  experimenter: ["Surname, Given"]
  keywords: hippocampus
  institution: Université
Subject:
  subject_id: 007
  species: Rattus norvegicus
  sex: F
  age: P90D
  weight: 310 g
  date_of_birth: 2024-03-02
Electrodes:
  device: Two tetrodes
  location: [CA1, CA3]
"""


def get_trains(sorting):
    return [sorting.get_unit_spike_train(unit).tolist() for unit in sorting.unit_ids]


def group_trains(spikes):
    return [rows["sample"].tolist() for _, rows in spikes.groupby("unit")]


@pytest.mark.parametrize("units", [0, 1, 500])
def test_phy_and_neurosuite_spikes_match_csv(units, tmp_path):
    directory = shutil.copytree(get_synthetic_result(units), tmp_path / "copy")
    spikes = pandas.read_csv(directory / "spikes.csv")
    assert get_trains(read_phy(directory / "phy")) == group_trains(spikes)
    assert sorted(get_trains(read_neuroscope_sorting(directory / "neurosuite"))) == sorted(group_trains(spikes))
    if units:  # phylib cannot open a directory without spikes.
        params = directory / "phy/params.py"
        params.write_text(params.read_text() + "dat_path = []\n")
        model = load_model(params)
        assert_array_equal(model.spike_samples, spikes["sample"])
        assert_array_equal(model.spike_clusters, spikes.unit)
        assert model.metadata["group"][0] == "good" and model.metadata["snr"][0] == 8.25
        template = model.get_template(0)
        assert model.channel_mapping[template.best_channel] == 2 and template.template[20, 0] == -100
        assert model.get_features(np.array([0]), [template.best_channel]).tolist() == [[[-100, 0, 0]]]


@pytest.fixture(scope="module")
def result_directory(tmp_path_factory):
    """The result for two tetrodes, from a file whose name would terminate an unescaped Python string."""
    directory = tmp_path_factory.mktemp("curation")
    dat = directory / "Mäuse'+range(3)\\n.dat"
    run_spikesort("simulate", directory / "a.dat", "--seconds", 20, "--channels", 8, "--shanks", 2)
    (directory / "a.dat").rename(dat)
    (directory / "a.xml").rename(dat.with_suffix(".xml"))
    (directory / "metadata.yml").write_text(METADATA)
    flags = ["--format", "phy,neurosuite", "--metadata", directory / "metadata.yml", "--exclude", "1-2"]
    run_spikesort("run", dat, "--out", directory / "a.sorted", *flags)
    return directory / "a.sorted"


def read_band_passed(result_directory):
    samples = np.fromfile(next(result_directory.parent.glob("*.dat")), "<i2").reshape(-1, 8)
    run = json.loads((result_directory / "run.json").read_text())
    band = [run["settings"]["low_hz"], run["settings"]["high_hz"]]
    return sosfiltfilt(butter(3, band, "bandpass", fs=20000, output="sos"), samples, axis=0)


def test_phy_raw_spikes_match_templates_and_features(result_directory, tmp_path):
    model = load_model(shutil.copytree(result_directory / "phy", tmp_path / "phy") / "params.py")
    assert model.traces.shape == (400_000, 8)
    filtered = read_band_passed(result_directory)
    for unit in model.template_ids:
        template, ids = model.get_template(unit), model.get_template_spikes(unit)[1:-1]
        raw = model.get_waveforms(ids, template.channel_ids[:1]).mean(axis=0)[:, 0]
        assert abs(np.argmin(raw) - np.argmin(template.template[:, 0])) <= 1
        # Features are linear in the band-passed spike, and hold most of its energy.
        snippets = filtered[model.spike_samples[ids, None] + np.arange(-20, 40), template.best_channel]
        features = model.get_features(ids, [template.best_channel])[:, 0]
        assert 0.6 < (features**2).sum() / (snippets**2).sum() < 1
        assert_allclose(snippets @ np.linalg.lstsq(snippets, features, rcond=None)[0], features, atol=0.1)


def test_klusters_waveforms_and_features_match_xml(result_directory):
    base = next((result_directory / "neurosuite").glob("*.xml")).with_suffix("")
    groups = ElementTree.parse(f"{base}.xml").findall("spikeDetection/channelGroups/group")
    assert len(groups) == 2
    filtered = read_band_passed(result_directory)
    for number, group in enumerate(groups, 1):
        channels = [int(channel.text) for channel in group.iter("channel")]
        length, before = int(group.findtext("nSamples")), int(group.findtext("peakSampleIndex"))
        times = np.loadtxt(f"{base}.res.{number}", int)
        waveforms = np.fromfile(f"{base}.spk.{number}", "<i2").reshape(len(times), length, len(channels))
        inner = (times > 500) & (times < len(filtered) - 500)
        assert_allclose(
            waveforms[inner], filtered[times[inner, None] + np.arange(length) - before][..., channels], atol=1
        )
        features = np.loadtxt(f"{base}.fet.{number}", int, skiprows=1)
        assert features.shape == (len(times), 13)
        assert_array_equal(features[:, -1], times)


def get_accuracies(path, truth):
    cells = json.loads(run_spikesort("validate", path, "--truth", truth, "--json").stdout)["cells"]
    return [cell["accuracy"] for cell in cells]


def test_validate_gives_equal_scores_for_all_formats(result_directory, tmp_path):
    truth = result_directory.parent / "a.truth.csv"
    expected = get_accuracies(result_directory, truth)
    assert max(expected) > 0.9
    assert get_accuracies(result_directory / "phy", truth) == expected
    # NeuroSuite's files cannot record that one second was excluded.
    kept = pandas.read_csv(truth).query("not 20000 <= sample < 40000")
    kept.to_csv(tmp_path / "truth.csv", index=False)
    assert get_accuracies(result_directory / "neurosuite", tmp_path / "truth.csv") == expected


def find_critical_issues(nwb):
    messages = inspect_nwbfile(nwb, config=load_config("dandi"), importance_threshold=Importance.CRITICAL)
    return [message for message in messages if message]


def test_nwb_with_metadata_has_no_critical_issues(result_directory):
    assert find_critical_issues(result_directory / "sorting.nwb") == []
    assert [
        message.check_function_name for message in find_critical_issues(get_synthetic_result(1) / "sorting.nwb")
    ] == ["check_subject_exists"]
    with pynwb.NWBHDF5IO(result_directory / "sorting.nwb") as io:
        file = io.read()
        assert (file.subject.subject_id, file.subject.age, file.subject.strain) == ("007", "P90D", None)
        assert (file.institution, file.lab, list(file.keywords)) == ("Université", None, ["hippocampus"])
        assert file.session_start_time.isoformat() == "2024-05-31T14:30:00+02:00"
        assert list(file.electrodes["location"][:]) == ["CA1"] * 4 + ["CA3"] * 4


def curate_clusters(phy):
    """Merges clusters 0 and 1, splits cluster 2 in time, labels cluster 3 as noise, and saves through phylib."""
    model = load_model(phy / "params.py")
    clusters = model.spike_clusters.copy()
    clusters[clusters <= 1] = 100
    clusters[clusters == 2] = np.where(model.spike_samples[clusters == 2] < 200_000, 101, 102)
    model.save_spike_clusters(clusters)
    model.save_metadata("group", {100: "mua", 101: "good", 3: "noise", 4: "place cell"})
    return pandas.DataFrame({"cluster": clusters, "sample": model.spike_samples}).drop_duplicates()


def assert_exported(directory, curated):
    spikes, _ = validate_result(directory)
    units = pandas.read_csv(directory / "units.csv").set_index("cluster_id")
    kept = curated[curated.cluster != 3]
    assert units.index.tolist() == sorted(set(kept.cluster))
    assert group_trains(spikes) == [rows["sample"].tolist() for _, rows in kept.groupby("cluster")]
    assert units.label[[100, 101, 102, 4]].tolist() == ["mua", "good", "unsorted", "place cell"]
    assert units.label_reason.fillna("")[[100, 101, 102, 4]].tolist() == ["imported", "", "imported", "imported"]
    assert len(pandas.read_csv(directory / "background.csv")) == (curated.cluster == 3).sum()
    return units


def read_mean_waveforms(directory):
    with pynwb.NWBHDF5IO(directory / "sorting.nwb") as io:
        return io.read().units["waveform_mean"][:]


def test_export_keeps_merges_splits_and_labels_with_or_without_the_samples(result_directory, tmp_path):
    result = shutil.copytree(result_directory, tmp_path / "a.sorted")
    curated = curate_clusters(result / "phy")
    run_spikesort("export", result, "--metadata", result_directory.parent / "metadata.yml")
    units = assert_exported(tmp_path / "a.curated", curated)
    assert find_critical_issues(tmp_path / "a.curated/sorting.nwb") == []
    before = pandas.read_csv(result / "units.csv")
    metric_columns = before.columns[2:-1]
    assert_allclose(units.loc[4, metric_columns].astype(float), before.loc[4, metric_columns].astype(float))
    assert_allclose(units.snr[[101, 102]], before.snr[2], rtol=0.1)
    assert units.rate_hz[100] == pytest.approx(units.spikes[100] / 19, rel=1e-3)

    with open(result / "phy/params.py", "a") as params:
        params.write("dat_path = r'D:\\moved\\a.dat'\n")
    assert "were not read" in run_spikesort("export", result / "phy/params.py").stdout
    assert_exported(result / "phy.curated", curated)
    measured, averaged = read_mean_waveforms(tmp_path / "a.curated"), read_mean_waveforms(result / "phy.curated")
    assert_allclose(averaged[0], read_mean_waveforms(result)[4], rtol=0.01, atol=1e-8)
    assert np.linalg.norm(averaged - measured) < 0.1 * np.linalg.norm(measured)

    later = time.time() + 60
    os.utime(result / "phy/spike_clusters.npy", (later, later))
    dat = next(result_directory.parent.glob("*.dat"))
    assert "has been curated" in run_spikesort("run", dat, "--out", result, "--overwrite", expected_status=2).stderr


def test_export_and_validate_read_matlab_kilosort_directory(result_directory, tmp_path):
    """It has unsigned column vectors, Fortran-order arrays, channels in probe order, and scaled templates."""
    source_phy, phy = result_directory / "phy", tmp_path / "kilosort"
    phy.mkdir()
    for name, dtype in {"spike_times": "u8", "spike_templates": "u4", "amplitudes": "f8"}.items():
        np.save(phy / f"{name}.npy", np.load(source_phy / f"{name}.npy").astype(dtype)[:, None])
    np.save(phy / "channel_map.npy", np.arange(8, dtype="i4")[None, ::-1])
    np.save(phy / "channel_positions.npy", np.asfortranarray(np.load(source_phy / "channel_positions.npy")[::-1], "f8"))
    np.save(phy / "templates.npy", np.asfortranarray(np.load(source_phy / "templates.npy")[:, 20:61, ::-1] / 999))
    (phy / "cluster_group.tsv").write_text("cluster_id\tKSLabel\r\n0\tgood\r\n")
    params = "dat_path = 'a.bin'\nn_channels_dat = 8\ndtype = 'int16'\noffset = 0\nsample_rate = 20000.\n"
    (phy / "params.py").write_text(params + "hp_filtered = False")
    assert max(get_accuracies(phy, result_directory.parent / "a.truth.csv")) > 0.85
    curated = curate_clusters(phy)
    run_spikesort("export", phy)
    assert assert_exported(tmp_path / "kilosort.curated", curated).snr.isna().all()

    (phy / "a.bin").symlink_to(next(result_directory.parent.glob("*.dat")))
    run_spikesort("export", phy, "--overwrite")
    units, before = (
        assert_exported(tmp_path / "kilosort.curated", curated),
        pandas.read_csv(result_directory / "units.csv"),
    )
    assert units.peak_channel[4] == before.peak_channel[4]
    assert units.snr[4] == pytest.approx(before.snr[4], rel=0.05)


def test_export_preserves_timestamps_across_gap(result_directory, tmp_path):
    samples = np.fromfile(next(result_directory.parent.glob("*.dat")), "<i2").reshape(-1, 8)[:199_936, :4]
    timestamps = np.r_[0:128_000, 328_000:399_936]
    header = rigs.encode_intan_header("rhd", (3, 3), {"A": 4}, [])
    (tmp_path / "a.rhd").write_bytes(header + rigs.encode_intan_blocks(samples, timestamps, 128, 0))
    run_spikesort("run", tmp_path / "a.rhd", "--format", "phy")
    (tmp_path / "a.sorted/phy").rename(tmp_path / "phy")
    run_spikesort("export", tmp_path / "phy")
    for name in ["spikes.csv", "segments.csv"]:
        assert (tmp_path / "phy.curated" / name).read_text() == (tmp_path / "a.sorted" / name).read_text()
