"""The lines of the table about indexing that hold for every format, and those about Perfetto."""

from collections.abc import Iterator

from .table import Line, amount, beats, costs
from .timing import Command, cost_of, paired, paired_briefly
from .workbench import Workbench

MIB = 1 << 20
FORMATS = {
    "2g.prof": "easy_profiler",
    "hpctoolkit": "HPCToolkit",
    "symbian.dat": "Symbian",
    "prox.stats": "PROX",
    "kineto.json": "Kineto JSON",
    "chrome.pftrace": "Perfetto from Chrome",
    "android.pftrace": "Perfetto from Android",
    "perf.data": "perf.data",
}


def peak_memory(peak_bytes: int, what: str = "its peak resident memory") -> Line:
    return amount(what, peak_bytes / MIB, "MiB", 256)


def peak_of_indexing(bench: Workbench, trace: str) -> Line:
    return peak_memory(cost_of(bench.index(trace, 2)).peak_bytes)


def short_window(bench: Workbench, trace: str, most: float = 2) -> Line:
    ours, version = paired_briefly(bench.window(trace, "--count"), bench.version())
    return costs("counting 1 ms of it, whole process", ours, "`--version`", version, most)


def second_thread(two: float, one: float) -> Line:
    return beats("two threads against one", two, "one thread", one, 1.7)


def serial(bench: Workbench) -> Iterator[Line]:
    for trace, name in FORMATS.items():
        (figure,) = bench.figures(trace, "serial part")
        yield amount(f"the serial share of indexing {name}", 100 * figure["serial_share"], "%", 15)


def perfetto(bench: Workbench) -> Iterator[Line]:
    for trace, most in (("chrome.pftrace", 3), ("android.pftrace", 5)):
        rival = [bench.programs / "perfetto-plain-scan", bench.trace(trace)]
        two, one, scan = paired(bench.index(trace, 2), bench.index(trace, 1), rival, rounds=3)
        info = bench.info(trace)
        what = f"indexing {info['trace_bytes'] / 1e9:.1f} GB of {FORMATS[trace]}"
        yield costs(what, two, "its plain scan", scan, most)
        yield second_thread(two, one)
        yield peak_of_indexing(bench, trace)
        yield amount("its index", info["index_bytes"] / info["events"], "bytes an event", 10)
        yield short_window(bench, trace, 3)
        (tenth,) = paired(bench.index(f"tenth-{trace}", 2), rounds=3)
        yield costs("indexing it", two, "a tenth of it", tenth, 12)


def metadata(bench: Workbench) -> Iterator[Line]:
    many, few = paired(bench.index("4m-names.json", 2), bench.index("400k-names.json", 2), rounds=3)
    yield costs("indexing 4 M metadata records", many, "400,000", few, 12)


def zstd(bench: Workbench) -> Iterator[Line]:
    trace = "kineto.json.zst"
    rivals = [[bench.json_scan, bench.trace("kineto.json")]] if bench.json_scan else []
    check: Command = ["zstd", "-qt", bench.trace(trace)]
    ours, unpacking, *scans = paired(bench.index(trace, 2), check, *rivals, rounds=3)
    yield costs("indexing the Kineto JSON in zstd", ours, "`zstd -t`", unpacking)
    for scan in scans:
        yield costs("indexing the Kineto JSON in zstd", ours, "simdjson on the plain file", scan, 1)
    yield peak_of_indexing(bench, trace)
    (ours,) = paired_briefly(bench.window(trace, "--args"), runs=10)
    yield beats("listing 1 ms of the zstd with `--args`", ours, "`zstd -t`", unpacking, 25)


def released(bench: Workbench) -> Iterator[Line]:
    """Against the program of --released, on the formats that every release reads."""
    if not bench.released:
        return
    traces = {trace: name for trace, name in FORMATS.items() if "perf" not in name.lower()}
    traces |= {"mixed.prof": "runtime names and values", "kineto.json.gz": "gzipped JSON"}
    elsewhere = ["--index-dir", str(bench.folder / "released-indexes")]
    for trace, name in traces.items():
        index = ["index", str(bench.trace(trace)), "-q", "--force", "--threads=2"]
        ours, theirs = paired(bench.index(trace, 2), [bench.released, *index, *elsewhere])
        yield costs(f"indexing {name}", ours, "the release", theirs, 1.05)
    ours, theirs = paired_briefly(bench.version(), [bench.released, "--version"])
    yield costs("`--version`", ours, "the release", theirs, 1.05)
