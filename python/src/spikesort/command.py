"""Launches the Java command that is bundled in this package."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

APP_DIRECTORY = Path(__file__).parent / "app"


class SpikesortError(RuntimeError):
    """The command rejected its input, or failed. The message is the command's error message."""


def command_line(arguments: Sequence[str], terminal: bool = False) -> list[str]:
    java_home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(java_home, "bin")) if java_home else None)
    if java is None:
        raise SpikesortError("Java was not found. Install version 25 or later, or set JAVA_HOME.")
    version = re.search(rb'"(\d+)', subprocess.run([java, "-fullversion"], capture_output=True).stderr)
    if version is None or int(version[1]) < 25:
        raise SpikesortError(f"{java} is too old. Install version 25 or later, or set JAVA_HOME.")
    jvm_flags = [f"@{APP_DIRECTORY / 'jvm.options'}", *os.environ.get("SPIKESORT_JAVA_OPTS", "").split()]
    return [
        java,
        *jvm_flags,
        f"-Dspikesort.terminal={terminal}",
        "-jar",
        str(APP_DIRECTORY / "spikesort.jar"),
        *arguments,
    ]


def run_command(arguments: Sequence[str], verbose: bool) -> None:
    """Runs the command with `arguments` until it exits. If `verbose`, its output is forwarded to standard error."""
    lines = []
    with subprocess.Popen(
        command_line(arguments), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    ) as process:
        try:
            for line in process.stdout or []:
                lines.append(line)
                if verbose:
                    print(line, end="", file=sys.stderr)
        except BaseException:
            # A notebook's interrupt is not delivered to the child process.
            process.terminate()
            raise
    if process.returncode != 0:
        output = "".join(lines)
        raise SpikesortError(output.partition("spikesort: ")[2].strip() or output)


def main() -> int:
    """Entry point of the installed `spikesort` script."""
    try:
        command = command_line(sys.argv[1:], terminal=os.name == "posix" and sys.stderr.isatty())
    except SpikesortError as error:
        print(f"spikesort: {error}", file=sys.stderr)
        return 1
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)
