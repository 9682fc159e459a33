"""perf.data, beside a plain scan and beside perf itself."""

import shutil
from collections.abc import Iterator

from .indexing import peak_memory, second_thread
from .table import Line, beats, costs
from .timing import Command, cost_of, paired, paired_briefly
from .workbench import Workbench


def perf(bench: Workbench) -> Iterator[Line]:
    trace, symbols = "perf.data", bench.trace("perf.kallsyms")

    def ours(verb: str, options: str = "", name: str = trace) -> Command:
        return [*bench.command(verb, name, options), "--opt", f"kallsyms={symbols}"]

    index = ours("index", "--force --threads 2")
    indexing, one, top, scan = paired(
        index,
        ours("index", "--force --threads 1"),
        ours("top"),
        [bench.programs / "perf-scan", bench.trace(trace)],
    )
    yield costs("indexing 1 GB of perf.data", indexing, "its scan", scan, 5)
    yield second_thread(indexing, one)
    yield peak_memory(cost_of(index).peak_bytes)
    yield costs("`top` of it", top, "its scan", scan, 0.2)
    start = 100_000_000_000
    window = ours("query", f"--from @{start} --for 1ms --args")
    listing, version = paired_briefly(window, bench.version())
    yield costs("listing 1 ms of it with `--args`", listing, "`--version`", version, 3)
    if shutil.which("perf"):
        given: Command = ["-i", bench.trace(trace), f"--kallsyms={symbols}"]
        report, script = paired(
            ["perf", "report", *given, "--stdio", "--no-children", "-g", "none"],
            ["perf", "script", *given, "--time", f"{start / 1e9},{start / 1e9 + 0.001}"],
            rounds=3,
        )
        yield beats("indexing it and then `top`", indexing + top, "`perf report`", report, 1)
        yield beats("listing that 1 ms", listing, "`perf script --time`", script, 100)
    distinct = cost_of(ours("index", "--force --threads 2", "distinct.data"))
    yield costs("indexing 5 M samples whose stacks differ", distinct.seconds, "1 GB", indexing)
    yield peak_memory(distinct.peak_bytes)
