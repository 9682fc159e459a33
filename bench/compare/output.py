"""The lines of the table about printing, plotting and serving."""

import http.client
import subprocess
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

from .indexing import peak_memory
from .table import Line, amount, costs
from .timing import cost_of, paired
from .workbench import Workbench

REQUESTS = 28_800


def _formats(bench: Workbench, trace: str, what: str) -> Iterator[Line]:
    names = ("table", "csv", "tree")
    jsonl, *others = paired(
        *(bench.command("query", trace, f"--format {name}") for name in ("jsonl", *names)), rounds=3
    )
    for name, seconds in zip(names, others, strict=True):
        yield costs(f"`--format {name}` of {what}", seconds, "JSON lines", jsonl, 2)


def _first_plot(bench: Workbench) -> Line:
    sketches = Path(f"{bench.info('2g.prof')['index']}-overview")
    forget = ["sh", "-c", 'rm -f "$0" && exec "$@"', str(sketches)]
    ours, scan = paired([*forget, *bench.command("plot", "2g.prof", "-o -")], bench.scan())
    return costs("the first `plot` of all 2 GB", ours, "the scan", scan, 0.5)


def _server_peak(bench: Workbench) -> Line:
    command = bench.command("serve", "200m.prof", "--memory 64M")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = urllib.parse.urlparse(server.stdout.readline().strip())
            client = http.client.HTTPConnection("127.0.0.1", address.port)
            for turn in range(REQUESTS):
                line = f"query+--at+{turn % 900}ms" if turn % 300 else "query+--args+--limit+60000"
                client.request("GET", f"{address.path}ask?q={line}")
                reply = client.getresponse()
                reply.read()
                if reply.status != 200:
                    raise RuntimeError(f"the server answered {reply.status}")
            status = Path(f"/proc/{server.pid}/status").read_text()
        finally:
            server.terminate()
    peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
    return amount(f"`serve --memory 64M`, peak over {REQUESTS:,} requests", peak, "MiB", 64)


def output(bench: Workbench) -> Iterator[Line]:
    yield from _formats(bench, "threads.json", "64 threads")
    yield from _formats(bench, "tenth-prox.stats", "counters")
    intervals, records = paired(
        bench.command("counters", "tenth-prox.stats", "--every 1us --format jsonl"),
        bench.command("query", "tenth-prox.stats", "--format jsonl"),
        rounds=3,
    )
    yield costs("`counters --every 1us`", intervals, "listing as many records", records, 2)

    tree = bench.command("top", "200m.prof", "--format tree")
    ours, folded = paired(tree, bench.command("top", "200m.prof", "--format folded"), rounds=3)
    yield costs("the call tree of 200 MB, whose stacks nearly all differ", ours, "folded", folded)
    yield peak_memory(cost_of(tree).peak_bytes)

    yield _first_plot(bench)
    many, few = paired(
        *(bench.command("plot", name, "-o -") for name in ("tenfold-ranks", "ranks"))
    )
    yield costs("`plot` of 10,000 traces", many, "1,000", few, 12)
    yield _server_peak(bench)
