"""The lines of the table about args, ids, links, expressions and new names."""

from collections.abc import Iterator

from .indexing import peak_memory
from .table import Line, costs
from .timing import Command, cost_of, paired, paired_briefly
from .workbench import Workbench

KINETO, TEMPLATES = "kineto.json", "templates.json"


def _first_use(bench: Workbench, what: str, look_up: Command) -> Iterator[Line]:
    """A file beside an index goes with it, so indexing again makes the next use a first one."""
    rounds = [(cost_of(bench.index(KINETO, 2)), cost_of(look_up)) for _ in range(3)]
    indexing, first = (min(cost.seconds for cost in side) for side in zip(*rounds, strict=True))
    yield costs(f"the first {what} of 1 GB of Kineto", first, "indexing", indexing, 1)
    yield peak_memory(rounds[0][1].peak_bytes)
    ours, version = paired_briefly(look_up, bench.version())
    yield costs(f"a later {what}, whole process", ours, "`--version`", version, 3)


def _look_ups(bench: Workbench) -> Iterator[Line]:
    options = f"--cat kernel --after @{bench.middle(KINETO)} --limit 1 --columns id,arg:correlation"
    (work,) = bench.rows("query", KINETO, options)
    by_arg, by_link, by_id = (
        bench.command("query", KINETO, f"{each} --threads 2")
        for each in (
            f"--arg correlation={work['arg:correlation']}",
            f"--linked {work['id']}",
            f"--id {work['id']}",
        )
    )
    yield from _first_use(bench, "`--arg correlation=N`", by_arg)
    yield from _first_use(bench, "`--linked N`", by_link)
    ours, version = paired_briefly(by_id, bench.version())
    yield costs("`--id N`, whole process", ours, "`--version`", version, 3)


def _launchers(bench: Workbench) -> Iterator[Line]:
    if not bench.json_scan:
        return
    by_launcher, under, scan = paired(
        bench.command("top", KINETO, "--by launcher --threads 2"),
        bench.command("top", KINETO, "--launched-under conv --threads 2"),
        [bench.json_scan, bench.trace(KINETO)],
    )
    yield costs("`top --by launcher`", by_launcher, "simdjson's scan", scan, 0.1)
    yield costs("`top --launched-under REGEX`", under, "simdjson's scan", scan)


def _names(bench: Workbench) -> Iterator[Line]:
    renamed, plain = paired_briefly(
        bench.command("top", KINETO, "--short-names"), bench.command("top", KINETO), runs=10
    )
    yield costs("`top --short-names`", renamed, "`top`", plain)
    search, tenfold, short, listing = paired_briefly(
        bench.command("query", TEMPLATES, "--grep vector.*Foo --format jsonl"),
        bench.command("query", f"tenfold-{TEMPLATES}", "--grep vector.*Foo --format jsonl"),
        bench.command("top", TEMPLATES, "--short-names --by stack"),
        bench.command("query", TEMPLATES, "--format jsonl"),
        runs=10,
    )
    yield costs("`--grep 'vector.*Foo'` over names of 52 KB", search, "listing them", listing, 2)
    yield costs("that search over ten times as many", tenfold, "the usual number", search, 12)
    yield costs("`top --short-names --by stack` of those", short, "listing them", listing)


def selecting(bench: Workbench) -> Iterator[Line]:
    yield from _look_ups(bench)
    yield from _launchers(bench)
    yield from _names(bench)
