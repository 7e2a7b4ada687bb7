"""Generates acquisition files in the layouts that no public sample covers. The tests also read each with neo."""

import struct
from datetime import UTC, datetime

import numpy as np
import pynwb


def generate_noise(sample_count, channel_count, seed=0):
    return np.random.default_rng(seed).normal(0, 300, (sample_count, channel_count)).astype("<i2")


def encode_qstring(text):
    return struct.pack("<I", 2 * len(text)) + text.encode("utf-16-le")


def encode_intan_header(kind, version, ports, other_types, dc_amplifiers=False):
    """`ports` maps a port letter to its number of enabled amplifiers; `other_types` lists the other signals' types."""
    rhs = kind == "rhs"
    out = struct.pack("<Ihhf", 0xD69127AC if rhs else 0xC6912702, *version, 20000) + bytes(60 if rhs else 36)
    out += encode_qstring("a note") + struct.pack("<I", 0xFFFFFFFF) + encode_qstring("")
    out += struct.pack("<hh", dc_amplifiers, 0) if rhs else bytes(2 * (version >= (1, 1)) + 2 * (version >= (1, 3)))
    out += encode_qstring("n/a") if rhs or version >= (2, 0) else b""
    groups = [[(f"{port}-{c:03}", 0, c < count) for c in range(count + 1)] for port, count in ports.items()]
    groups.append([(f"OTHER-{i}", signal, True) for i, signal in enumerate(other_types)])
    out += struct.pack("<h", len(groups))
    for group in groups:
        out += encode_qstring("Port") + encode_qstring("P") + struct.pack("<hhh", 1, len(group), 0)
        for order, (name, signal, enabled) in enumerate(group):
            out += (
                2 * encode_qstring(name)
                + struct.pack("<hhhh", order, order, signal, enabled)
                + bytes(22 if rhs else 20)
            )
    return out


def encode_intan_blocks(counts, timestamps, block_samples, other_words):
    parts = []
    for start in range(0, len(counts), block_samples):
        amplifiers = (counts[start : start + block_samples].T.astype(int) + 32768).astype("<u2")
        parts += [
            timestamps[start : start + block_samples].astype("<i4").tobytes(),
            amplifiers.tobytes(),
            b"\7\7" * other_words,
        ]
    return b"".join(parts)


def encode_nsx(version, packets, labels, ticks_per_second=30000):
    """`packets` lists each packet's timestamp and samples."""
    out = b"BRSMPGRP" if version[0] == 3 else b"NEURALCD"
    out += struct.pack("<BBI272xII", *version, 314 + 66 * len(labels), 1, ticks_per_second)
    out += struct.pack("<8HI", 2024, 5, 1, 6, 7, 8, 9, 250, len(labels))
    for c, label in enumerate(labels):
        full_scale, unit = (5000, b"mV") if label.startswith("ainp") else (8191, b"uV")
        out += struct.pack(
            "<2sH16sBB4h16s20x", b"CC", c + 1, label.encode(), 1, c, -32764, 32764, -full_scale, full_scale, unit
        )
    packet_format = "<BQI" if version[0] == 3 else "<BII"
    return out + b"".join(
        struct.pack(packet_format, 1, timestamp, len(counts)) + counts.tobytes() for timestamp, counts in packets
    )


def encode_ncs(name, number, records, volts=3e-8, extra="-InputInverted False"):
    """`records` lists each record's time in microseconds and its valid samples, at 32 kHz."""
    header = (
        "######## Neuralynx Data File Header\r\n-FileType NCS\r\n-FileVersion 3.4\r\n-RecordSize 1044\r\n"
        "-TimeCreated 2020/03/04 05:06:07\r\n-TimeClosed 2020/03/04 05:07:07\r\n"
        '-ApplicationName Cheetah "6.3.2 "\r\n-AcquisitionSystem AcqSystem1 DigitalLynxSX\r\n'
        f"-SamplingFrequency 32000\r\n-ADMaxValue 32767\r\n-ADBitVolts {volts}\r\n-AcqEntName {name}\r\n"
        f"-NumADChannels 1\r\n-ADChannel {number}\r\n-InputRange 1000\r\n{extra}\r\n"
    )
    parts = [header.encode().ljust(16384, b"\0")]
    for time, counts in records:
        parts.append(struct.pack("<QIII", time, number, 32000, len(counts)) + counts.tobytes().ljust(1024, b"\x55"))
    return b"".join(parts)


def encode_continuous(name, timestamps, counts):
    header = f"header.channel = '{name}';\nheader.sampleRate = 30000;\nheader.bitVolts = 0.195;\n"
    header += "header.version = 0.4;\nheader.date_created = '15-Jun-2016 212212';\n"
    parts = [header.encode().ljust(1024)]
    for timestamp, record in zip(timestamps, counts.reshape(-1, 1024), strict=True):
        parts.append(struct.pack("<qHH", timestamp, 1024, 0) + record.astype(">i2").tobytes() + bytes([*range(9), 255]))
    return b"".join(parts)


def write_nwb(path, series, channel_count):
    """`series` maps a name to the arguments of its ElectricalSeries. Electrodes alternate between two shanks."""
    file = pynwb.NWBFile("a session", "id", datetime(2024, 1, 2, 3, 4, 5, tzinfo=UTC))
    device = file.create_device("probe")
    shanks = [file.create_electrode_group(name, "a shank", "CA1", device) for name in "ab"]
    for row in range(channel_count + 1):
        file.add_electrode(group=shanks[row % 2], location="CA1", rel_x=200.0 * (row % 2), rel_y=12.5 * row)
    for name, arguments in series.items():
        region = file.create_electrode_table_region(list(range(1, channel_count + 1)), "all but the first")
        file.add_acquisition(pynwb.ecephys.ElectricalSeries(name=name, electrodes=region, **arguments))
    with pynwb.NWBHDF5IO(path, "w") as io:
        io.write(file)
