"""Runs commands, and times them side by side."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    disk_bytes: int


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _seconds_of(command: Command, stdin: Path) -> float:
    with stdin.open() as lines:
        began = time.perf_counter()
        subprocess.run(command, check=True, stdin=lines, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began


def cost_of(command: Command, stdin: Path = Path(os.devnull)) -> Cost:
    """GNU time starts the command, since a child's peak memory begins at that of its parent."""
    with tempfile.NamedTemporaryFile("r") as report:
        seconds = _seconds_of(["time", "--format=%M %I", "-o", report.name, *command], stdin)
        kibibytes, sectors = map(int, report.read().split())
    return Cost(seconds, kibibytes * 1024, sectors * 512)


def paired(*commands: Command, rounds: int = 5, stdins: Sequence[Path] = ()) -> list[float]:
    """Each command's median seconds. They take turns, and a first round warms up."""
    inputs = [*stdins, *[Path(os.devnull)] * (len(commands) - len(stdins))]
    times = [
        [_seconds_of(command, stdin) for command, stdin in zip(commands, inputs, strict=True)]
        for _ in range(rounds + 1)
    ]
    return [statistics.median(own) for own in zip(*times[1:], strict=True)]


def paired_briefly(*commands: Command, runs: int = 100) -> list[float]:
    """The same for commands so brief that starting them from Python would hide their cost."""
    lines = [subprocess.list2cmdline(command) for command in commands]
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as report:
        for _ in range(3):
            options = ["-N", "--warmup=3", f"--runs={runs}", "--export-json", report.name]
            subprocess.run(["hyperfine", *options, *lines], check=True, capture_output=True)
            results = json.loads(Path(report.name).read_text())["results"]
            for own, result in zip(times, results, strict=True):
                own.extend(result["times"])
    return [statistics.median(own) for own in times]


def evict(paths: Iterable[Path]) -> None:
    """Drops files from the page cache."""
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
