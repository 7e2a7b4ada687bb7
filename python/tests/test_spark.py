"""A real standalone Spark master with two worker processes on loopback, against the same commands on threads."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import suppress

import numpy as np
import pandas
import pytest
from conftest import LAUNCHER, ROOT, run_spikesort

SPARK_HOME = ROOT / "target/launcher/spark"
EXECUTOR_MEMORY_OPTION = "-Dspark.executor.memory=1g"
JAVA = [
    "java",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    f"@{ROOT}/bin/spark.options",
    "-cp",
    f"{SPARK_HOME}/jars/*",
]


@pytest.fixture(scope="module", autouse=True)
def environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPIKESORT_JAVA_OPTS", EXECUTOR_MEMORY_OPTION)
        patch.delenv("SPARK_HOME", raising=False)
        # The first --spark call makes the launcher build the Spark module.
        assert "local[N]" in run_spikesort("demo", "--spark", "spark:/a", expected_status=2).stderr
        yield


def wait_until(condition, description):
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline, description
        time.sleep(0.05)
    return result


class Cluster:
    def __init__(self, directory):
        self.directory, self.processes = directory, {}

    def start(self, name, main, *arguments):
        command = [*JAVA, "-Dspark.master.rest.enabled=false", f"org.apache.spark.deploy.{main}"]
        command += ["--host", "127.0.0.1", "--port", "0", "--webui-port", "0", *arguments]
        env = os.environ | {"SPARK_HOME": str(SPARK_HOME), "SPARK_SCALA_VERSION": "2.13"}
        env |= {"SPARK_LOCAL_DIRS": str(self.directory / f"{name}.local")}
        with open(self.directory / f"{name}.log", "w") as log:
            self.processes[name] = subprocess.Popen(
                command, cwd=self.directory, env=env, stdout=log, stderr=log, start_new_session=True
            )

    def wait_for_log(self, name, pattern):
        return wait_until(lambda: re.search(pattern, (self.directory / f"{name}.log").read_text()), pattern)[0]

    def count_finished_tasks(self, worker):
        return sum(log.read_text().count("Finished task") for log in self.directory.glob(f"{worker}/*/*/stderr"))

    def kill(self, name):
        """Kills a process together with the executors that it has started."""
        process = self.processes.pop(name)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(scope="module")
def cluster(environment, tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start("master", "master.Master")
        cluster.url = cluster.wait_for_log("master", r"spark://127\.0\.0\.1:\d+")
        for name in "ab":
            cluster.start(name, "worker.Worker", "--cores", "1", "--memory", "1g", "--work-dir", name, cluster.url)
        for name in "ab":
            cluster.wait_for_log(name, "Successfully registered with master")
        yield cluster
    finally:
        for name in list(cluster.processes):
            cluster.kill(name)


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    """A directory with a 16-channel recording, and its result and model from a run on local threads."""
    directory = tmp_path_factory.mktemp("baseline")
    run_spikesort("simulate", directory / "a.dat", "--channels", 16, "--seconds", 20)
    run_spikesort("run", directory / "a.dat", "--save-model", directory / "a.npz")
    assert len(pandas.read_csv(directory / "a.sorted/units.csv")) >= 5
    return directory


def assert_files_equal(first, second, names=("spikes.csv", "units.csv", "background.csv")):
    for name in names:
        assert (first / name).read_bytes() == (second / name).read_bytes(), name


def test_two_workers_match_local_output(cluster, baseline, tmp_path):
    run_spikesort(
        "run", baseline / "a.dat", "--out", tmp_path / "a", "--save-model", tmp_path / "a.npz", "--spark", cluster.url
    )
    assert_files_equal(baseline / "a.sorted", tmp_path / "a")
    assert_files_equal(baseline, tmp_path, ["a.npz"])
    run = json.loads((tmp_path / "a/run.json").read_text())
    assert run["runner"] == f"spark({cluster.url})" and run["settings"]["spark_tasks"] > 50


def test_fit_matches_local_model_without_rebroadcasting_data(cluster, tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    data = (random.random((4000, 4)) < 0.3) @ random.normal(0, 3, (4, 40)) + random.normal(size=(4000, 40))
    np.save(tmp_path / "data.npy", data)
    fit = ["model", "fit", tmp_path / "data.npy", "--type", "dsc", "--elements", 4, "--iterations", 12, "--restarts", 0]
    run_spikesort(*fit, "--out", tmp_path / "local")
    monkeypatch.setenv("SPIKESORT_JAVA_OPTS", f"{EXECUTOR_MEMORY_OPTION} -Dspikesort.log=info")
    log = run_spikesort(*fit, "--out", tmp_path / "spark", "--spark", cluster.url).stderr
    assert_files_equal(
        tmp_path / "local", tmp_path / "spark", [path.name for path in (tmp_path / "local").glob("*.np?")]
    )
    broadcast_bytes = [int(count) for count in re.findall(r"(\d+) bytes broadcast", log)]
    iterations = json.loads((tmp_path / "spark/result.json").read_text())["iterations"]
    assert len(broadcast_bytes) >= iterations > 5 and sum(broadcast_bytes) < 3 * 4 * data.size
    assert "SparkUI" not in log


def test_batch_continues_after_file_inaccessible_to_workers(cluster, baseline, tmp_path):
    """/proc/self/cwd resolves to a different directory in each process."""
    unshared = "/proc/self/cwd/a.dat"
    message = run_spikesort(
        "run", unshared, "--out", tmp_path / "a", "--spark", cluster.url, cwd=baseline, expected_status=2
    ).stderr
    assert "Spark worker" in message and "same path" in message and "\tat " not in message
    run_spikesort(
        "batch",
        unshared,
        baseline / "a.dat",
        "--out",
        tmp_path,
        "--spark",
        cluster.url,
        cwd=baseline,
        expected_status=2,
    )
    table = pandas.read_csv(tmp_path / "batch.csv")
    assert table.status.tolist() == ["refused", "sorted"]
    assert_files_equal(baseline / "a.sorted", tmp_path / table.folder[1])


def test_worker_loss_does_not_change_output(cluster, baseline, tmp_path):
    before = cluster.count_finished_tasks("a")
    command = [LAUNCHER, "run", baseline / "a.dat", "--out", tmp_path / "a", "--spark", cluster.url]
    env = os.environ | {"SPIKESORT_JAVA_OPTS": f"{EXECUTOR_MEMORY_OPTION} -Dspikesort.log=warn"}
    with open(tmp_path / "log", "w") as log, subprocess.Popen(command, env=env, stderr=log) as process:
        wait_until(lambda: cluster.count_finished_tasks("a") >= before + 3 or process.poll() is not None, "a task on a")
        cluster.kill("a")
    assert process.returncode == 0 and "Lost executor" in (tmp_path / "log").read_text()
    assert_files_equal(baseline / "a.sorted", tmp_path / "a")


def test_reports_insufficient_cluster_memory(cluster, baseline, tmp_path, monkeypatch):
    monkeypatch.setenv("SPIKESORT_JAVA_OPTS", "-Dspikesort.sparkWaitSeconds=2")
    message = run_spikesort(
        "run", baseline / "a.dat", "--out", tmp_path / "a", "--spark", cluster.url, expected_status=2
    ).stderr
    assert "4g of memory" in message or "does not answer" in message


def test_apply_under_spark_submit_matches_local_output(baseline, tmp_path):
    apply = ["apply", baseline / "a.npz", baseline / "a.dat", "--out"]
    run_spikesort(*apply, tmp_path / "local")
    submit = ["java", "--add-modules=jdk.incubator.vector", *JAVA[2:], "org.apache.spark.deploy.SparkSubmit"]
    submit += [
        "--master",
        "local[2]",
        SPARK_HOME / "spikesort-spark.jar",
        *apply,
        tmp_path / "spark",
        "--spark",
        "submit",
    ]
    subprocess.run(submit, check=True, capture_output=True)
    assert_files_equal(tmp_path / "local", tmp_path / "spark")


def test_reports_malformed_or_unreachable_master(baseline):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        cases = {f"spark://127.0.0.1:{closed.getsockname()[1]}": "No Spark master answers", "submit": "spark-submit"}
        for master, expected_message in (cases | {"local[0]": "cannot be", "spark://127.0.0.1": "HOST:PORT"}).items():
            message = run_spikesort("run", baseline / "a.dat", "--spark", master, expected_status=2).stderr
            assert expected_message in message and "\tat " not in message
