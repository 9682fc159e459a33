"""Long listings: into pyarrow, with args, and of traces that are in no order or very many."""

import random
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from .indexing import MIB, peak_memory
from .table import Line, amount, costs
from .timing import Command, cost_of, output_of, paired, paired_briefly
from .workbench import Workbench

JSON_LINES = "--format jsonl --threads 2"

# It prints the median seconds, which leave out the time that pyarrow takes to load.
INTO_PYARROW = """
import statistics, sys, timeit, pyarrow, traceseek
trace = traceseek.open(sys.argv[1], index_dir=sys.argv[2], threads=2)
read = lambda: sum(map(len, pyarrow.RecordBatchReader.from_stream(trace.query())))
print(statistics.median(timeit.repeat(read, number=1, repeat=4)[1:]))
"""


def _into_pyarrow(bench: Workbench) -> Iterator[Line]:
    if not all(map(find_spec, ("traceseek", "pyarrow"))):
        print("traceseek or pyarrow cannot be imported, so that line is left out", file=sys.stderr)
        return
    paths = [bench.trace("2g.prof"), bench.folder / "indexes"]
    seconds = float(output_of([sys.executable, "-c", INTO_PYARROW, *paths]))
    (scan,) = paired(bench.scan())
    yield costs("listing 2 GB into pyarrow, batch by batch", seconds, "the scan", scan, 2)


def _during(bench: Workbench) -> Iterator[Line]:
    (scan,) = paired(bench.scan())
    for nth, rival, most in (("longest", "the scan", 0.05), ("-1", "`--version`", 5)):
        question = f"--during Frame --nth {nth} --count"
        large, small, version = paired_briefly(
            bench.command("query", "2g.prof", question),
            bench.command("query", "200m.prof", question),
            bench.version(),
        )
        what = f"`--during Frame --nth {nth}` on 2 GB, whole process"
        yield costs(what, large, rival, scan if nth == "longest" else version, most)
        yield costs(what, large, "on 200 MB", small, 12)


def _with_args(bench: Workbench) -> Iterator[Line]:
    def with_args(trace: str) -> Command:
        return bench.command("query", trace, f"--args {JSON_LINES}")

    usual, tenfold, without = paired(
        with_args("threads.json"),
        with_args("tenfold-threads.json"),
        bench.command("query", "threads.json", JSON_LINES),
        rounds=3,
    )
    what = "`query --args` of 64 threads written in turn"
    yield costs(what, usual, "no args", without, 5)
    yield costs(f"{what}, at ten times the size", tenfold, "the usual size", usual, 12)
    usual, tenfold, plain = paired(
        with_args("shuffled.json.gz"),
        with_args("tenfold-shuffled.json.gz"),
        with_args("shuffled.json"),
        rounds=3,
    )
    what = "`query --args` of shuffled records, gzipped"
    yield costs(what, usual, "the plain file", plain, 3)
    yield costs(f"{what}, at ten times the size", tenfold, "the usual size", usual, 12)
    peak = cost_of(with_args("tenfold-shuffled.json.gz")).peak_bytes
    yield peak_memory(peak)


def _lost_ends(bench: Workbench) -> Iterator[Line]:
    usual, tenfold, version = paired_briefly(
        bench.command("query", "lost-ends.json", "--at 6s"),
        bench.command("query", "tenfold-lost-ends.json", "--at 60s"),
        bench.version(),
    )
    what = "`query --at` where one frame in ten lost an end"
    yield costs(what, usual, "`--version`", version, 3)
    yield costs(f"{what}, at ten times the size", tenfold, "the usual size", usual, 12)


def _many_traces(bench: Workbench) -> Line:
    usual, tenfold = paired(
        *[bench.command("query", folder, JSON_LINES) for folder in ("ranks", "tenfold-ranks")],
        rounds=3,
    )
    return costs("listing 10,000 traces", tenfold, "1,000", usual, 12)


def _many_moments(bench: Workbench) -> Iterator[Line]:
    chance, track = random.Random(1), bench.rows("tracks", "2g.prof")[0]
    million = "".join(f"{chance.randrange(track['start'], track['end'])}ns\n" for _ in range(10**6))
    times = bench.folder / "many-times"
    with times.open("w") as file:
        file.writelines([million] * 100)
    options = f"--at-from - --track {track['track']} --innermost {JSON_LINES}"
    usual, small = (
        cost_of(bench.command("query", "2g.prof", options + memory), times).peak_bytes
        for memory in ("", " --memory 64M")
    )
    times.unlink()
    yield peak_memory(usual, "peak resident memory for 100 M lines of `--at-from`")
    yield amount("its peak with `--memory 64M`", small / MIB, "MiB", 64)


def listings(bench: Workbench) -> Iterator[Line]:
    yield from _into_pyarrow(bench)
    yield from _during(bench)
    yield from _with_args(bench)
    yield from _lost_ends(bench)
    yield _many_traces(bench)
    yield from _many_moments(bench)
