"""The lines of the table about `busy`, `gaps`, `histogram` and questions for each step."""

from collections.abc import Iterator

from .indexing import peak_memory
from .table import Line, beats, costs
from .timing import Command, cost_of, output_of, paired
from .workbench import Workbench

A_SIXTH_BY_TRACK = "--grep Physics --by track"
RIVAL = "DuckDB on sorted Parquet"


def _ask(bench: Workbench, trace: str, question: str) -> Command:
    verb, _, options = question.partition(" ")
    return bench.command(verb, trace, f"{options} --threads 2 --format csv")


def _of_captures(bench: Workbench) -> Iterator[Line]:
    questions = {
        f"busy {A_SIXTH_BY_TRACK}": 0.5,
        "histogram": 0.5,
        "gaps --grep Physics": None,
        "busy --grep Physics --every 100us": None,
    }
    for question, most in questions.items():
        whole = _ask(bench, "2g.prof", question)
        ours, scan = paired(whole, bench.scan(), rounds=3)
        yield costs(f"`{question}` of 2 GB", ours, "the scan", scan, most)
        yield peak_memory(cost_of(whole).peak_bytes)


def _of_steps(bench: Workbench) -> Iterator[Line]:
    question = "busy --each ^ProfilerStep --cat kernel"
    if bench.json_scan:
        scan: Command = [bench.json_scan, bench.trace("kineto.json")]
        ours, theirs = paired(_ask(bench, "kineto.json", question), scan, rounds=3)
        yield costs("`busy --each` of 1 GB of Kineto JSON", ours, "simdjson", theirs, 0.1)


def _of_small_windows(bench: Workbench) -> Iterator[Line]:
    question = "top --every 50us"
    listing = _ask(bench, "200m.prof", "query")
    ours, theirs = paired(_ask(bench, "200m.prof", question), listing, rounds=3)
    yield costs(f"`{question}` of 200 MB", ours, "its listing", theirs, 10)


def _against_duckdb(bench: Workbench, duckdb: str) -> Iterator[Line]:
    """DuckDB takes the union from a running greatest end, and gets the same figures."""
    trace = "200m.prof"
    events = f"'{bench.parquet(trace)}'"
    histogram = (
        f"SELECT dur // 1000 * 1000, count(*), sum(dur) FROM {events} "
        "WHERE kind = 'span' GROUP BY 1"
    )
    reach = (
        "max(start + dur) OVER (PARTITION BY track ORDER BY start "
        "ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)"
    )
    busy = (
        "SELECT track, sum(greatest(start + dur - greatest(start, reach), 0)) "
        f"FROM (SELECT track, start, dur, {reach} AS reach FROM {events} "
        "WHERE kind = 'span' AND name LIKE '%Physics%') GROUP BY track"
    )
    for what, question, sql in (
        ("a histogram", "histogram --bucket 1us --columns from,count,total", histogram),
        ("the busy time by track", f"busy {A_SIXTH_BY_TRACK} --columns track,busy", busy),
    ):
        asked = _ask(bench, trace, question)
        command: Command = [duckdb, "-csv", "-noheader", "-c", f"SET threads = 2; {sql}"]
        if sorted(output_of(command).splitlines()) != sorted(output_of(asked).splitlines()[1:]):
            raise RuntimeError(f"traceseek and DuckDB disagree about {what}")
        ours, theirs = paired(asked, command)
        yield beats(f"{what} of 200 MB", ours, RIVAL, theirs, 1)


def busy(bench: Workbench) -> Iterator[Line]:
    yield from _of_captures(bench)
    yield from _of_steps(bench)
    yield from _of_small_windows(bench)
    if bench.duckdb:
        yield from _against_duckdb(bench, bench.duckdb)
