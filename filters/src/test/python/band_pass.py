"""Writes SciPy's expected output for BandPassTest. Takes no arguments."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.signal import butter, sosfiltfilt

BANDS_HZ = [(5000, 250, 2000), (20000, 400, 4000), (24414.0625, 250, 4800), (30000, 250, 6000), (100000, 250, 5000)]
SAMPLE_COUNT = 4000
SPAN_LENGTH = 48
FIXTURE = Path(__file__).parent.parent / "resources/org/spikesort/filters/linear/band-pass.txt"


def generate_signal() -> NDArray[np.float64]:
    """Returns broadband integers from -100 to 100, by the same formula as the test."""
    t = np.arange(SAMPLE_COUNT, dtype=np.int64)
    return np.asarray(t * t * 7919 % 10007 % 201 - 100, dtype=np.float64)


def main() -> None:
    """Writes SPAN_LENGTH filtered samples from the start, middle and end of the signal, for each of BANDS_HZ."""
    lines = [
        "# Made by band_pass.py. Rate, low edge, high edge (Hz), first sample, and the filtered values from there."
    ]
    for rate_hz, low_hz, high_hz in BANDS_HZ:
        sections = butter(3, [low_hz, high_hz], "band", fs=rate_hz, output="sos")
        for start, pad_length in [(0, 0), (SAMPLE_COUNT // 2, None), (SAMPLE_COUNT - SPAN_LENGTH, 0)]:
            values = sosfiltfilt(sections, generate_signal(), padlen=pad_length)[start : start + SPAN_LENGTH]
            lines.append(f"{rate_hz} {low_hz} {high_hz} {start} " + " ".join(f"{value:.4f}" for value in values))
    FIXTURE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
