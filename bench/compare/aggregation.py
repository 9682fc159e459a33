"""The lines of the table about those questions of `top` that no summary answers."""

from collections.abc import Iterator

from .indexing import peak_memory
from .table import Line, beats, costs
from .timing import Command, cost_of, output_of, paired, paired_briefly
from .workbench import Workbench

PERCENTILES = "--percentiles 50,99"


def _top(bench: Workbench, trace: str, options: str) -> Command:
    return bench.command("top", trace, f"{options} --threads 2")


def _peak(command: Command) -> Line:
    return peak_memory(cost_of(command).peak_bytes)


def _of_captures(bench: Workbench) -> Iterator[Line]:
    for options, most in ((PERCENTILES, 1.5), ("--by name,caller", 1)):
        whole = _top(bench, "2g.prof", options)
        ours, tenth, scan = paired(whole, _top(bench, "200m.prof", options), bench.scan())
        yield costs(f"`top {options}` of 2 GB", ours, "the scan", scan, most)
        yield costs(f"`top {options}` of 2 GB", ours, "on 200 MB", tenth, 12)
        yield _peak(whole)

    whole = _top(bench, "200m.prof", "--format folded")
    ours, tenth, scan = paired(
        whole, _top(bench, "20m.prof", "--format folded"), bench.scan(), rounds=3
    )
    yield costs("`top --format folded` of 200 MB", ours, "the scan of 2 GB", scan, 5)
    yield costs("`top --format folded` of 200 MB", ours, "on 20 MB", tenth, 12)
    yield _peak(whole)

    kernels, version = paired_briefly(_top(bench, "kineto.json", "--cat kernel"), bench.version())
    yield costs("`top --cat kernel` of 1 GB of Kineto JSON", kernels, "`--version`", version)


def _of_shape(bench: Workbench, trace: str, what: str, options: str, most: float) -> Iterator[Line]:
    larger = _top(bench, f"tenfold-{trace}", f"{options} --format jsonl")
    ours, tenfold, listing = paired(
        _top(bench, trace, f"{options} --format jsonl"),
        larger,
        bench.command("query", trace, "--format jsonl --threads 2"),
    )
    yield costs(f"`top {options}` of {what}", ours, "listing them", listing, most)
    yield costs(f"`top {options}` of ten times as many", tenfold, "the usual number", ours, 12)
    yield _peak(larger)


def _against_duckdb(bench: Workbench, duckdb: str) -> Line:
    """Both give all names, and DuckDB's discrete quantile is the nearest rank too."""
    trace = "200m.prof"
    question = (
        "SET threads = 2; SELECT name, unnest(quantile_disc(dur, [0.5, 0.99])) "
        f"FROM '{bench.parquet(trace)}' GROUP BY name"
    )
    command: Command = [duckdb, "-csv", "-noheader", "-c", question]
    rows = bench.rows("top", trace, f"{PERCENTILES} --limit 0")
    expected = [f"{row['name']},{row[column]}" for row in rows for column in ("p50", "p99")]
    if sorted(output_of(command).splitlines()) != sorted(expected):
        raise RuntimeError("traceseek and DuckDB find different percentiles")
    ours, theirs = paired(_top(bench, trace, f"{PERCENTILES} --limit 0"), command)
    what = "the exact percentiles of every name in 200 MB"
    return beats(what, ours, "DuckDB on sorted Parquet", theirs, 1)


def aggregation(bench: Workbench) -> Iterator[Line]:
    yield from _of_captures(bench)
    yield from _of_shape(bench, "templates.json", "1,000 spans with 52 KB names", "--by stack", 3)
    yield from _of_shape(bench, "recursion.json", "100,000 spans, 1,000 deep", "--by stack", 5)
    yield from _of_shape(bench, "ranks", "1,000 small traces", "--by track --limit 0", 2)
    if bench.duckdb:
        yield _against_duckdb(bench, bench.duckdb)
