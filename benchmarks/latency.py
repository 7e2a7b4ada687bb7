#!/usr/bin/env python3
"""Feed a recording to `spikesort stream` in real time, and measure the output latency of its spikes.

A spike's latency is the wall time from the scheduled time of its sample until its row is read.
Samples are written in blocks of half a millisecond. It needs Linux, and only Python's standard library.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import threading
import time
import zipfile
from pathlib import Path
from typing import IO

LAUNCHER = Path(__file__).resolve().parents[1] / "bin" / "spikesort"


def feed_samples(
    samples: IO[bytes], pipe: IO[bytes], frame_bytes: int, rate: float, start: float, seconds: float
) -> None:
    block_frames = round(rate / 2000)
    for end_sample in range(block_frames, int(seconds * rate), block_frames):
        data = samples.read(block_frames * frame_bytes)
        if not data:
            break
        time.sleep(max(0, start + end_sample / rate - time.perf_counter()))
        os.write(pipe.fileno(), data)
    pipe.close()


def read_resident_mb(pid: int) -> int:
    match = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) // 1024 if match else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("recording", help="interleaved samples with no header")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--latency", default="10")
    args = parser.parse_args()
    metadata = json.loads(zipfile.ZipFile(args.model).read("model.json"))["facts"]
    frame_bytes = metadata["channels"] * int(re.sub(r"\D", "", metadata["dtype"])) // 8
    command = [str(LAUNCHER), "stream", args.model, "--latency", args.latency]
    latencies: list[float] = []
    memory: list[int] = []
    with (
        open(args.recording, "rb") as samples,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
    ):
        assert process.stdin and process.stdout
        process.stdout.readline()
        start = time.perf_counter()
        feed_arguments = (samples, process.stdin, frame_bytes, metadata["rate_hz"], start, args.seconds)
        threading.Thread(target=feed_samples, args=feed_arguments).start()
        for row in process.stdout:
            now = time.perf_counter() - start
            latencies.append(1000 * (now - float(row.split(b",")[2])))
            if now > (len(memory) + 0.5) * args.seconds / 5:
                memory.append(read_resident_mb(process.pid))
    percentiles = statistics.quantiles(latencies, n=100)
    median, p99 = percentiles[49], percentiles[98]
    print(f"{len(latencies)} spikes: median {median:.1f} ms, 99% in {p99:.1f} ms, worst {max(latencies):.1f} ms")
    print(f"resident memory in each fifth of the time: {memory} MB")


if __name__ == "__main__":
    main()
