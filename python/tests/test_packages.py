"""Sorting outside the checkout: from the release archive, the Python package and another Maven project."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pynwb
import pytest
from conftest import ROOT, run_spikesort, validate_result

VERSION = re.search(r"<version>(.*?)</version>", (ROOT / "pom.xml").read_text())[1]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "-q"]
MAVEN_ENV = os.environ | {"MAVEN_OPTS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}


def run_command(*command, cwd, env=MAVEN_ENV):
    process = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    dat = tmp_path_factory.mktemp("packages") / "a.dat"
    run_spikesort("simulate", dat, "--seconds", 10)
    return dat


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A temporary Maven repository with spikesort installed. All other artifacts are links to the user's repository."""
    temporary_repository, user_repository = tmp_path_factory.mktemp("repository"), Path.home() / ".m2/repository"
    (temporary_repository / "org").mkdir()
    for directory in [*user_repository.glob("*"), *user_repository.glob("org/*")]:
        if directory.name not in {"org", "spikesort"}:
            (temporary_repository / directory.relative_to(user_repository)).symlink_to(directory)
    run_command(
        "mvn",
        "-B",
        "-q",
        "install",
        "-Prelease",
        "-Dmaven.test.skip=true",
        f"-Dmaven.repo.local={temporary_repository}",
        cwd=ROOT,
    )
    return temporary_repository


def test_unpacked_archive_sorts_and_completes_commands(repository, recording, tmp_path):
    archive = ROOT / f"release/target/spikesort-{VERSION}"
    run_command("tar", "xzf", f"{archive}.tar.gz", cwd=tmp_path)
    home = (tmp_path / archive.name).rename(tmp_path / "my tools")
    run_command(home / "bin/spikesort", "run", recording, "--out", "sorted", cwd=tmp_path)
    assert validate_result(tmp_path / "sorted")[1]["units"] >= 3
    assert f"{archive.name}/bin/spikesort.cmd" in zipfile.ZipFile(f"{archive}.zip").namelist()
    spark_env = {"SPARK_HOME": str(ROOT / "spark/target"), "SPARK_LOCAL_IP": "127.0.0.1"}
    spark_arguments = ["run", recording, "--out", "on spark", "--spark", "local[2]"]
    run_command(home / "bin/spikesort", *spark_arguments, cwd=tmp_path, env=os.environ | spark_env)
    assert (tmp_path / "on spark/spikes.csv").read_text() == (tmp_path / "sorted/spikes.csv").read_text()
    completion_request = (
        "COMP_WORDS=(spikesort run --form); COMP_CWORD=2; COMP_LINE='spikesort run --form'; _complete_spikesort"
    )
    script = f"source completion/spikesort.bash; {completion_request}; echo $COMPREPLY"
    assert run_command("bash", "-c", script, cwd=home).strip() == "--format"


def test_external_maven_project_runs_readme_example(repository, recording, tmp_path):
    readme = (ROOT / "README.md").read_text()
    source = tmp_path / "src/main/java/Example.java"
    source.parent.mkdir(parents=True)
    source.write_text(re.search(r"(?s)```java\n(.*?)```", readme)[1])
    (tmp_path / "pom.xml").write_text(f"""<project>
        <modelVersion>4.0.0</modelVersion><groupId>lab</groupId><artifactId>example</artifactId><version>1</version>
        <properties><maven.compiler.release>25</maven.compiler.release></properties>
        <dependencies><dependency>
          <groupId>org.spikesort</groupId><artifactId>spikesort-sorter</artifactId><version>{VERSION}</version>
        </dependency></dependencies></project>""")
    goals = ["maven-compiler-plugin:3.16.0:compile", "maven-dependency-plugin:3.11.0:copy-dependencies"]
    goals = [f"org.apache.maven.plugins:{goal}" for goal in goals]
    run_command("mvn", "-B", "-q", f"-Dmaven.repo.local={repository}", *goals, cwd=tmp_path)
    java = ["java", "--add-modules=jdk.incubator.vector", "-cp", "target/classes:target/dependency/*"]
    run_command(*java, "Example", recording, "a.nwb", cwd=tmp_path)
    with pynwb.NWBHDF5IO(tmp_path / "a.nwb") as io:
        assert len(io.read().units) >= 3
    jars = repository / f"org/spikesort/spikesort-sorter/{VERSION}/spikesort-sorter-{VERSION}"
    assert "org/spikesort/sorter/Sorter.java" in zipfile.ZipFile(f"{jars}-sources.jar").namelist()
    assert "org/spikesort/sorter/Sorter.html" in zipfile.ZipFile(f"{jars}-javadoc.jar").namelist()


def install_package(requirement, directory):
    """Installs `requirement` into `directory` without dependencies, and returns an environment that can import it."""
    run_command(*PIP, "install", "--no-deps", "--no-build-isolation", "--target", "site", requirement, cwd=directory)
    return os.environ | {"PYTHONPATH": str(directory / "site")}


def test_package_from_git_url_runs_readme_example(tmp_path):
    env = install_package(f"git+{ROOT.as_uri()}#subdirectory=python", tmp_path)
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "python/README.md").read_text())[1]
    assert "good" in run_command(sys.executable, "-c", example, cwd=tmp_path, env=env)


def test_wheel_passes_adapter_checks(tmp_path):
    run_command(*PIP, "wheel", "--no-deps", "--no-build-isolation", ROOT / "python", cwd=tmp_path)
    env = install_package(next(tmp_path.glob("spikesort-*-py3-none-any.whl")), tmp_path)
    assert VERSION in run_command(tmp_path / "site/bin/spikesort", "--version", cwd=tmp_path, env=env)
    run_command(sys.executable, Path(__file__).with_name("adapter_checks.py"), cwd=tmp_path, env=env)
