"""Hatch hooks that build the Java command with Maven and bundle it in the package. An sdist holds the built jars."""

import shutil
import subprocess
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

PROJECT_DIRECTORY = Path(__file__).resolve().parent
BUNDLED_APP = PROJECT_DIRECTORY / "src/spikesort/app"


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        pom = BUNDLED_APP / "pom.xml" if BUNDLED_APP.is_dir() else PROJECT_DIRECTORY.parent / "pom.xml"
        metadata["version"] = ElementTree.parse(pom).findtext("{*}version", "").replace("-SNAPSHOT", ".dev0")


class JarBuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        app = "src/spikesort/app" if self.target_name == "sdist" else "spikesort/app"
        for path in BUNDLED_APP.iterdir() if BUNDLED_APP.is_dir() else build_jars(PROJECT_DIRECTORY.parent):
            build_data["force_include"][str(path)] = f"{app}/{path.name}"


def build_jars(root: Path) -> list[Path]:
    maven = shutil.which("mvn")
    if maven is None:
        raise RuntimeError("Building spikesort needs Maven 3.10 and JDK 25. Install them, or install a wheel.")
    subprocess.run([maven, "-B", "-q", "package", "-Dmaven.test.skip=true", "-pl", "cli", "-am"], cwd=root, check=True)
    return [root / name for name in ["cli/target/spikesort.jar", "cli/target/lib", "bin/jvm.options", "pom.xml"]]
