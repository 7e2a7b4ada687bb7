"""Probe files, against ProbeInterface and SciPy."""

import runpy

import numpy as np
import probeinterface
import pytest
import rigs
from conftest import DATA, get_info, requires_data
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat

FORMATS = DATA / "formats"
pytestmark = pytest.mark.filterwarnings("ignore")


def read_probe(path, channel_count, tmp_path):
    rigs.generate_noise(10, channel_count).tofile(tmp_path / "a.dat")
    return get_info(tmp_path / "a.dat", "--rate", 30000, "--n-channels", channel_count, "--probe", path)


@requires_data
@pytest.mark.parametrize("path", sorted(FORMATS.glob("probes/*.json")), ids=lambda path: path.name)
def test_reads_probeinterface_samples(path, tmp_path):
    probe = probeinterface.read_probeinterface(path).probes[0]
    actual = read_probe(path, probe.get_contact_count(), tmp_path)
    assert_array_equal(actual.positions_um, probe.contact_positions)
    assert len(actual.groups) == probe.get_shank_count()


@requires_data
@pytest.mark.parametrize("path", sorted(FORMATS.glob("probes/*.prb")), ids=lambda path: path.name)
def test_reads_prb_samples(path, tmp_path):
    # Python itself is the reference, as ProbeInterface cannot read item assignments.
    (group,) = runpy.run_path(path)["channel_groups"].values()
    actual = read_probe(path, 32, tmp_path)
    assert actual.groups == [list(group["channels"])]
    assert_array_equal(actual.positions_um, [group["geometry"][channel] for channel in group["channels"]])


@pytest.mark.parametrize("suffix", [".json", ".prb"])
def test_reads_wired_probes_written_by_probeinterface(suffix, tmp_path):
    group = probeinterface.ProbeGroup()
    for number, wiring in enumerate([[5, 0, 3, 8], [1, 7, 2, 6]]):
        probe = probeinterface.generate_tetrode()
        probe.move([300 * number, 0])
        probe.set_device_channel_indices(wiring)
        group.add_probe(probe)
    path = tmp_path / f"probe{suffix}"
    (probeinterface.write_prb if suffix == ".prb" else probeinterface.write_probeinterface)(path, group)
    actual = read_probe(path, 9, tmp_path)
    assert actual.groups == [[0, 3, 5, 8], [1, 2, 6, 7]]
    positions = np.concatenate([probe.contact_positions for probe in group.probes])
    assert_allclose(actual.positions_um, positions[np.argsort([5, 0, 3, 8, 1, 7, 2, 6])])


@requires_data
def test_reads_kilosort_channel_map(tmp_path):
    path = FORMATS / "probes/neuropixPhase3B1_kilosortChanMap.mat"
    actual, expected = read_probe(path, 385, tmp_path), loadmat(path)
    connected = expected["connected"].ravel() > 0
    assert actual.neural_channels == expected["chanMap0ind"].ravel()[connected].tolist()
    assert_array_equal(actual.positions_um, np.c_[expected["xcoords"], expected["ycoords"]][connected])
