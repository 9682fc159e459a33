"""Looks for cliffs: asks every question of every shape of trace, beside a listing of its events.

Each question is asked once, of a new index, so its time includes what it builds on first use. Times
are CPU times, since one run is too few to judge by the clock.
"""

import math
import resource
import shlex
import signal
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from .table import Line, costs
from .timing import Command
from .workbench import RECIPES, Workbench

MOST, SHOWN = 10, 10
GIVES_UP_AT = 100  # times the listing, and a second

TRACES = (
    "templates.json",
    "recursion.json",
    "threads.json",
    "shuffled.json",
    "shuffled.json.gz",
    "lost-ends.json",
    "ranks",
    "200m.prof",
    "tenth-mixed.prof",
    "tenth-hpctoolkit",
    "tenth-symbian.dat",
    "tenth-prox.stats",
    "tenth-kineto.json",
    "tenth-perf.data",
    "tenth-chrome.pftrace",
    "tenth-android.pftrace",
)
# The same shapes, with up to 200,000 events each.
SMALL_TRACES = (
    "templates.json",
    "recursion.json",
    "small-shuffled.json.gz",
    *(name for name in RECIPES if name.startswith("small-")),
)

# {name}, {id}, {track} and {process} belong to an event at the time {middle} of the trace {path}.
# {step} is a thousandth of the trace's length. The file {times} has the start of each such step,
# and `batch` is asked at each of them too.
#
# Of the commands, only `serve` and `bench` are missing. Of the flags, only those are that say where
# traces, indexes and output are, and how to read a trace.
QUESTIONS = """
query --format table
query --format csv
query --format tree
query --args --format jsonl
query --sort dur --format jsonl
query --sort dur --limit 10
query --sort dur --reverse --format jsonl
query --reverse --format jsonl
query --columns id,parent,self,end,process --format jsonl
query --columns launch,arg:id --format jsonl
query --grep '.*e.*[0-9]?$' -i --format jsonl
query --exclude '[0-4]$' --kind span --min-dur 1ns --max-dur 1s --absolute --format jsonl
query --under . --max-depth 900 --count
query --arg id --count
query --cat kernel --launched-under . --count
query --follow --from 1ns --to end-1ns --format jsonl
query --during {name} --nth longest --on {track} --count
query --after {middle} --name {name} --format jsonl
query --before {middle} --track {track} --format jsonl
query --process {process} --format jsonl
query --trace {path} --align start --strict --stats --format jsonl
query --at {middle} --format jsonl
query --at-from {times} --innermost --format jsonl
query --id {id} --args
query --linked {id}
query --short-names --format jsonl
query --rename '[0-9]+=>N' --format jsonl
query --name-from id --format jsonl
query --memory 32M --format jsonl
top --by name,caller --limit 0 --format jsonl
top --by track,name --limit 0 --format jsonl
top --by process,cat,trace --async --sort mean
top --by stack
top --by stack --frames 3
top --by arg:id
top --by launcher
top --percentiles 50,99
top --by track,name --sort p99
top --across track
top --every {step} --format jsonl
top --each {name} --limit 3 --format jsonl
top --each . --limit 1 --format jsonl
top --tree
top --tree --by track
top --tree --bottom-up --min-share 0.1%
top --format folded
busy --by track --format jsonl
busy --every {step} --format jsonl
busy --each . --format jsonl
busy --name {name} --while '--grep .'
gaps
gaps --name {name} --while '--grep .' --limit 0 --format jsonl
histogram
histogram --bucket 1ns --format jsonl
diff --from {middle} --for {step} --against '--to {middle}' --by stack
diff --each {name} --slowest 5% --fail-above 1000% --min-change 1000s
counters --format jsonl
counters --every {step} --sort rate --reverse --format jsonl
counters --by name --every {step} --format jsonl
args
names --format jsonl
tracks --format jsonl
info
summary
batch
slice -o -
slice --name {name} --keep-metadata --keep-clock -o -
plot -o -
plot --rate --kind counter -o -
plot --flame -o -
plot --flame --bottom-up --by track -o -
verify
index --force
""".strip().splitlines()


def _cpu_seconds(command: Command, most: float = 3600, given: str = "") -> float | None:
    """None if the command refuses the question. If it takes too long, its time until then."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        ["prlimit", f"--cpu={math.ceil(most)}", *command],
        input=given.encode(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=False,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode == -signal.SIGKILL:
        print(f"stopped: {shlex.join(map(str, command))[:200]}", file=sys.stderr)
    elif done.returncode:
        print(f"left out: {done.stderr.decode(errors='replace')[:200].strip()}", file=sys.stderr)
        return None
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _blanks(bench: Workbench, trace: str) -> dict[str, str]:
    """What stands in the questions' braces."""
    info = bench.info(trace)
    middle, step = f"@{bench.middle(trace)}", (info["end"] - info["start"]) // 1000 + 1
    columns = "--columns name,id,track,process"
    (event,) = bench.rows("query", trace, f"--after {middle} --limit 1 {columns}")
    times = bench.folder / "cliff-times"
    times.write_text("".join(f"{step * i}ns\n" for i in range(1000)))
    return {
        **event,
        "path": info["root"],
        "middle": middle,
        "step": f"{step}ns",
        "times": str(times),
    }


def _ask_all(bench: Workbench, trace: str) -> Iterator[tuple[str, float, float]]:
    """Gives each question with its time and that of the listing."""
    subprocess.run(bench.index(trace, 2), check=True, stdout=subprocess.DEVNULL)
    blanks = _blanks(bench, trace)
    moments = Path(blanks["times"]).read_text().split()
    look_ups = "".join(f"query --at {moment} --limit 1\n" for moment in moments)
    list_all = bench.command("query", trace, "--format jsonl --threads 2")
    listing = statistics.median(_cpu_seconds(list_all) or 0 for _ in range(3))
    if not listing:
        raise RuntimeError(f"{trace} cannot be listed")
    for question in QUESTIONS:
        verb, *words = (word.format(**blanks) for word in shlex.split(question))
        command = [*bench.command(verb, trace, "--threads 2"), *words]
        if seconds := _cpu_seconds(command, 1 + GIVES_UP_AT * listing, look_ups):
            shown = question.format(**{blank: blank.upper() for blank in blanks})
            yield f"`{shown}` of {trace}", seconds, listing


def _worst(bench: Workbench, traces: Sequence[str]) -> Iterator[Line]:
    """The worst few, and any other that misses the aim."""
    answers = [answer for trace in traces for answer in _ask_all(bench, trace)]
    answers.sort(key=lambda answer: answer[1] / answer[2], reverse=True)
    for rank, (what, seconds, listing) in enumerate(answers):
        if rank < SHOWN or seconds > MOST * listing:
            yield costs(what, seconds, "its listing", listing, MOST)


def cliffs(bench: Workbench) -> Iterator[Line]:
    return _worst(bench, TRACES)


def small_cliffs(bench: Workbench) -> Iterator[Line]:
    return _worst(bench, SMALL_TRACES)
