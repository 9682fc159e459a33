"""What is compared with what. Each group gives lines of the table."""

from collections.abc import Callable, Iterator
from pathlib import Path

from .aggregation import aggregation
from .busy_time import busy
from .cliffs import cliffs, small_cliffs
from .first_look import first_look
from .indexing import (
    MIB,
    metadata,
    peak_of_indexing,
    perfetto,
    released,
    second_thread,
    serial,
    short_window,
    zstd,
)
from .listings import listings
from .look_ups import lookups
from .output import output
from .perf_data import perf
from .selecting import selecting
from .table import Line, amount, beats, costs
from .timing import cost_of, evict, output_of, paired, paired_briefly
from .workbench import Workbench


def _index_share(bench: Workbench, trace: str, most: float) -> Line:
    info = bench.info(trace)
    return amount("its index", 100 * info["index_bytes"] / info["trace_bytes"], "%", most)


def index(bench: Workbench) -> Iterator[Line]:
    two, one, scan = paired(bench.index("2g.prof", 2), bench.index("2g.prof", 1), bench.scan())
    yield costs("indexing 2 GB of easy_profiler", two, "the scan", scan, 0.5)
    yield costs("indexing it on one thread", one, "the scan", scan, 1)
    yield second_thread(two, one)
    yield peak_of_indexing(bench, "2g.prof")
    yield _index_share(bench, "2g.prof", 1)
    ours, scan = paired(bench.index("mixed.prof", 2), bench.scan("mixed.prof"))
    yield costs("indexing 2 GB with runtime names, values and switches", ours, "the scan", scan, 1)


def questions(bench: Workbench) -> Iterator[Line]:
    count = output_of(bench.window("2g.prof", "--count")).strip()
    if f" in-window {count} " not in output_of(bench.scan()):
        raise RuntimeError("traceseek and the scan count the window differently")
    rare = bench.command("query", "2g.prof", "--name SaveGame --count")
    window, name, version = paired_briefly(
        bench.window("2g.prof", "--count"), rare, bench.version()
    )
    yield costs("counting 1 ms of 2 GB, whole process", window, "`--version`", version, 2)
    yield costs("counting a name with 8 events", name, "`--version`", version, 2)

    whole, inner, plot, scan = paired(
        bench.command("top", "2g.prof"),
        bench.command("top", "2g.prof", "--from 1s --to end-1s"),
        bench.command("plot", "2g.prof", "-o -"),
        bench.scan(),
    )
    yield beats("`top` of all 2 GB", whole, "the scan", scan, 50)
    yield beats("`top` without the first and last second", inner, "the scan", scan, 50)
    yield beats("`plot` of all 2 GB, after the first", plot, "the scan", scan, 10)

    command = bench.window("2g.prof")
    evict([bench.trace("2g.prof"), Path(bench.info("2g.prof")["index"])])
    read = cost_of(command).disk_bytes
    yield amount("read from disk for 1 ms, with nothing cached", read / MIB, "MiB", 4)


def decode(bench: Workbench) -> Iterator[Line]:
    figures = bench.figures("2g.prof", "plain sum", "decode", "deliver")
    seconds = {row["measure"]: row["seconds"] for row in figures if row["threads"] == 2}
    listing, scan = paired(
        bench.command("query", "2g.prof", "--format jsonl"), bench.scan(), rounds=3
    )
    yield beats("decoding every field of 2 GB", seconds["decode"], "the scan", scan, 4)
    yield costs(
        "decoding every field of 2 GB", seconds["decode"], "a plain sum", seconds["plain sum"], 1.8
    )
    what = "start, length and name of all events, in order, through `tseek_next()`"
    yield costs(what, seconds["deliver"], "the scan", scan, 1.2)
    rate = bench.info("2g.prof")["events"] / listing / 1e6
    yield Line("listing all as JSON lines", f"{rate:.3g} M/s", aim="at least 10", met=rate >= 10)


def formats(bench: Workbench) -> Iterator[Line]:
    names = {"hpctoolkit": "HPCToolkit", "symbian.dat": "Symbian", "prox.stats": "PROX"}
    for trace, name in names.items():
        two, one, scan = paired(bench.index(trace, 2), bench.index(trace, 1), bench.scan())
        events = bench.info(trace)["events"]
        scan *= events / bench.info("2g.prof")["events"]
        what = f"indexing {events / 1e6:.0f} M events of {name}"
        yield costs(what, two, "the scan of as many", scan, 1)
        yield second_thread(two, one)
        yield peak_of_indexing(bench, trace)
        yield _index_share(bench, trace, 2)
        yield short_window(bench, trace)


def _against_duckdb(bench: Workbench, duckdb: str) -> Line:
    parquet = bench.parquet("kineto.json")
    start = bench.middle("kineto.json")
    overlaps = f"start < {start + 1_000_000} AND (start + dur > {start} OR start >= {start})"
    ours, theirs = paired_briefly(
        bench.window("kineto.json", "--format csv"),
        [duckdb, "-csv", "-c", f"FROM '{parquet}' WHERE {overlaps}"],
        runs=10,
    )
    return beats("listing 1 ms of it", ours, "DuckDB on sorted Parquet", theirs, 20)


def json(bench: Workbench) -> Iterator[Line]:
    trace, packed = "kineto.json", "kineto.json.gz"
    info = bench.info(trace)
    rivals = [[bench.json_scan, bench.trace(trace)]] if bench.json_scan else []
    two, one, *scans = paired(bench.index(trace, 2), bench.index(trace, 1), *rivals)
    what = f"indexing {info['trace_bytes'] / 1e9:.1f} GB of Kineto JSON"
    for scan in scans:
        yield costs(what, two, "simdjson", scan, 0.22)
        yield costs("indexing it on one thread", one, "simdjson", scan, 1)
    yield beats("two threads against one" if scans else what, two, "one thread", one, 1.7)
    yield peak_of_indexing(bench, trace)
    yield amount("its index", info["index_bytes"] / info["events"], "bytes an event", 10)
    yield short_window(bench, trace)
    if bench.duckdb:
        yield _against_duckdb(bench, bench.duckdb)
    ours, gzip = paired(bench.index(packed, 2), ["gzip", "-t", bench.trace(packed)], rounds=3)
    yield costs("indexing its gzip", ours, "`gzip -t`", gzip, 1)
    (ours,) = paired_briefly(bench.window(packed, "--args"), runs=10)
    yield beats("listing 1 ms of that with `--args`", ours, "`gzip -t`", gzip, 100)


def large(bench: Workbench) -> Iterator[Line]:
    cold = []
    for trace in ("20g.prof", "2g.prof"):
        evict([bench.trace(trace)])
        cold.append(cost_of(bench.index(trace, 2)))
    yield costs("indexing 20 GB from disk", cold[0].seconds, "2 GB", cold[1].seconds, 12)
    yield amount("its peak resident memory", cold[0].peak_bytes / MIB, "MiB", 256)
    yield short_window(bench, "20g.prof")


GROUPS: dict[str, Callable[[Workbench], Iterator[Line]]] = {
    group.__name__: group
    for group in (
        index,
        questions,
        aggregation,
        busy,
        first_look,
        lookups,
        selecting,
        listings,
        output,
        decode,
        serial,
        formats,
        json,
        zstd,
        metadata,
        perfetto,
        perf,
        small_cliffs,
        cliffs,
        large,
        released,
    )
}
