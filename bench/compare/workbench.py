"""The programs and traces under comparison."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .timing import Command, output_of

# A file's name, and what traceseek-generate makes it from.
RECIPES = {
    "2g.prof": "easy --events 87M",
    "other-2g.prof": "easy --events 87M --seed 2",
    "200m.prof": "easy --events 8700k",
    "20m.prof": "easy --events 870k",
    "20g.prof": "easy --events 870M",
    "mixed.prof": "easy_mixed --events 80M",
    "hpctoolkit": "hpctoolkit --events 80M --tracks 40",
    "symbian.dat": "symbian_gfc --events 80M",
    "perf.data": "perf --events 5300k",
    "distinct.data": "perf_distinct --events 5M",
    "perf.kallsyms": "perf_kallsyms",
    "prox.stats": "prox --events 80M",
    "kineto.json": "kineto --events 2700k",
    "tenth-mixed.prof": "easy_mixed --events 8M",
    "tenth-hpctoolkit": "hpctoolkit --events 8M --tracks 40",
    "tenth-symbian.dat": "symbian_gfc --events 8M",
    "tenth-prox.stats": "prox --events 8M",
    "tenth-perf.data": "perf --events 530k",
    "tenth-kineto.json": "kineto --events 270k",
    "threads.json": "threads --events 1920k",
    "tenfold-threads.json": "threads --events 19200k",
    "shuffled.json": "shuffled --events 500k",
    "tenfold-shuffled.json": "shuffled --events 5M",
    "lost-ends.json": "lost_ends --events 1400k",
    "tenfold-lost-ends.json": "lost_ends --events 14M",
    "4m-names.json": "thread_names --events 4M",
    "400k-names.json": "thread_names --events 400k",
    "templates.json": "templates --events 1k",
    "tenfold-templates.json": "templates --events 10k",
    "recursion.json": "recursion --events 100k",
    "tenfold-recursion.json": "recursion --events 1M",
    "ranks": "ranks --events 200k",
    "tenfold-ranks": "ranks --events 2M",
    "chrome.pftrace": "perfetto_chrome --events 48M",
    "tenth-chrome.pftrace": "perfetto_chrome --events 4800k",
    "android.pftrace": "perfetto_android --events 21M",
    "tenth-android.pftrace": "perfetto_android --events 2100k",
    "small-threads.json": "threads --events 128k",
    "small-shuffled.json": "shuffled --events 100k",
    "small-lost-ends.json": "lost_ends --events 140k",
    "small-ranks": "ranks --events 50k",
    "small-easy.prof": "easy --events 200k",
    "small-mixed.prof": "easy_mixed --events 200k",
    "small-hpctoolkit": "hpctoolkit --events 200k --tracks 40",
    "small-symbian.dat": "symbian_gfc --events 200k",
    "small-prox.stats": "prox --events 200k",
    "small-kineto.json": "kineto --events 100k",
    "small-perf.data": "perf --events 100k",
    "small-chrome.pftrace": "perfetto_chrome --events 200k",
    "small-android.pftrace": "perfetto_android --events 200k",
}
COMPRESSORS = {".gz": "gzip", ".zst": "zstd"}


@dataclass(frozen=True)
class Workbench:
    programs: Path
    folder: Path
    plain_scan: Path
    json_scan: Path | None
    duckdb: str | None
    released: Path | None

    def trace(self, name: str) -> Path:
        """Generates it if it is missing."""
        path = self.folder / name
        if path.exists():
            return path
        draft = path.with_name(f"{name}.draft")
        if compressor := COMPRESSORS.get(path.suffix):
            with draft.open("wb") as packed:
                subprocess.run([compressor, "-c", self.trace(path.stem)], stdout=packed, check=True)
        else:
            shape, *options = RECIPES[name].split()
            output_of([self.programs / "traceseek-generate", shape, draft, *options])
        draft.rename(path)
        os.sync()
        return path

    def parquet(self, trace: str) -> Path:
        """A copy of its events in order of start, for DuckDB. It is made if it is missing."""
        path = self.folder / f"{trace}.parquet"
        if self.duckdb and not path.exists():
            table = path.with_suffix(".csv")
            output_of([*self.command("query", trace, "--absolute --format csv"), "-o", table])
            copy = f"COPY (FROM read_csv('{table}') ORDER BY start) TO '{path}'"
            output_of([self.duckdb, "-c", copy])
            table.unlink()
        return path

    def command(self, verb: str, trace: str, options: str = "") -> Command:
        indexes = ["--index-dir", str(self.folder / "indexes"), "-q"]
        return [self.programs / "traceseek", verb, self.trace(trace), *indexes, *options.split()]

    def rows(self, verb: str, trace: str, options: str = "") -> list[Any]:
        lines = output_of(self.command(verb, trace, f"{options} --format jsonl")).splitlines()
        return [json.loads(line) for line in lines]

    def figures(self, trace: str, *measures: str) -> list[Any]:
        """The rows of `traceseek bench`, on one thread and on two."""
        command = self.command("bench", trace, "--threads 2 --format jsonl")
        lines = output_of([*command, *(f"--measure={name}" for name in measures)]).splitlines()
        return [json.loads(line) for line in lines]

    def info(self, trace: str) -> Any:
        return self.rows("info", trace)[0]

    def index(self, trace: str, threads: int) -> Command:
        return self.command("index", trace, f"--force --threads {threads}")

    def middle(self, trace: str) -> int:
        """On the trace's own clock."""
        info = self.info(trace)
        return int(info["start"] + info["end"]) // 2

    def window(self, trace: str, options: str = "") -> Command:
        return self.command("query", trace, f"--from @{self.middle(trace)} --for 1ms {options}")

    def scan(self, trace: str = "2g.prof") -> Command:
        start = self.middle(trace)
        return [self.plain_scan, self.trace(trace), str(start), str(start + 1_000_000)]

    def version(self) -> Command:
        return [self.programs / "traceseek", "--version"]
