"""Opening traces, and the questions that they answer."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

from . import _native
from ._errors import Error, UsageError, shown, warnings_of
from ._kept import KeptResults
from ._picture import Picture
from ._query import (
    ArgsKeywords,
    BusyKeywords,
    CallTreeKeywords,
    CountersKeywords,
    CountKeywords,
    DiffKeywords,
    FlameKeywords,
    GapsKeywords,
    HistogramKeywords,
    InfoKeywords,
    NamesKeywords,
    PlotKeywords,
    Query,
    QueryKeywords,
    Question,
    SliceKeywords,
    TopKeywords,
    TracksKeywords,
    make_query,
)
from ._result import Result
from ._values import Path, Paths, given, integer, path_list, size, text

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

STRICT, REBUILD, ALIGN_START = 1, 2, 8
_OVERVIEW_COLUMNS = (b"reader", b"events", b"tracks", b"names", b"length")


class OpenKeywords(TypedDict, total=False):
    align: Literal["clock", "start"] | None
    index_dir: Path | None
    reader: str | None
    opt: Mapping[str, Path] | None
    threads: int | None
    memory: int | str | None
    strict: bool
    force: bool


class Options(NamedTuple):
    """A tseek_options, in the order that the extension takes it."""

    flags: int
    threads: int
    memory: int
    index_dir: bytes | None
    reader: bytes | None
    opt: tuple[bytes, ...]


def make_options(keywords: Mapping[str, object]) -> Options:
    chosen = given(keywords, OpenKeywords.__annotations__)
    align = chosen.get("align", "clock")
    if align not in ("clock", "start"):
        raise UsageError(f"align is 'clock' or 'start', not {align!r}")
    opt = chosen.get("opt", {})
    if not isinstance(opt, Mapping):
        raise TypeError(f"opt takes a dict, not {opt!r}")
    return Options(
        flags=STRICT * bool(chosen.get("strict"))
        | REBUILD * bool(chosen.get("force"))
        | ALIGN_START * (align == "start"),
        threads=integer("threads", chosen["threads"], 1, 2**32 - 1) if "threads" in chosen else 0,
        memory=size("memory", chosen["memory"]) if "memory" in chosen else 0,
        index_dir=os.fsencode(chosen["index_dir"]) if "index_dir" in chosen else None,
        reader=text("reader", chosen["reader"]) if "reader" in chosen else None,
        opt=tuple(os.fsencode(f"{key}={value}") for key, value in opt.items()),
    )


def _warn_about(trace: _native.TraceHandle) -> None:
    """The warnings point at the nearest caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for warning in warnings_of(trace):
        warnings.warn(warning, stacklevel=level)


class Trace:
    """One or more open traces, from `traceseek.open`. Threads may share it.

    Filters are named after the command's flags, with from_ and for_ for --from and --for. A time is
    text such as "1.5s" or "end-2s", or whole nanoseconds from the start. A list means any of its
    items.
    A question that gives rows also takes columns: exactly those, in that order.
    """

    def __init__(self, paths: list[str], options: Options) -> None:
        self._paths = paths
        self._options = options
        self._kept: KeptResults | None = KeptResults(
            _native.open(tuple(map(os.fsencode, paths)), *options)
        )
        _warn_about(self._kept.trace)

    def _open_results(self) -> KeptResults:
        """Takes in what has been appended. Earlier results go on with the trace that they have."""
        kept = self._kept
        if kept is None:
            raise UsageError("the trace is closed")
        newer = _native.catch_up(kept.trace)
        if newer is None:
            return kept
        kept.close()
        self._kept = kept = KeptResults(newer)
        _warn_about(newer)
        return kept

    def _ask(self, question: Question, keywords: Mapping[str, object]) -> Result:
        return Result(self._open_results(), question, make_query(question, keywords))

    def summary(self) -> str:
        """The screen that `traceseek TRACE` shows, to be printed. Its wording may change."""
        paths = tuple(map(os.fsencode, self._paths))
        return _native.summary(self._open_results().trace, paths, *self._options)

    def info(self, **keywords: Unpack[InfoKeywords]) -> Result:
        """A row per trace: its format, time range, counts, header and warnings."""
        return self._ask(Question.INFO, keywords)

    def tracks(self, **keywords: Unpack[TracksKeywords]) -> Result:
        """A row per track. Takes track, process, trace and absolute."""
        return self._ask(Question.TRACKS, keywords)

    def names(self, **keywords: Unpack[NamesKeywords]) -> Result:
        """A row per name. Takes name, grep, ignore_case and absolute."""
        return self._ask(Question.NAMES, keywords)

    def args(self, **keywords: Unpack[ArgsKeywords]) -> Result:
        """A row per top-level key in the args of events. Takes the filters and limit."""
        return self._ask(Question.ARG_KEYS, keywords)

    def query(self, **keywords: Unpack[QueryKeywords]) -> Result:
        """A row per event. Takes the filters, limit, sort, reverse, innermost, args and absolute.

        With an array for `at`, gives the rows of each time in turn, and their `line`, from 1.
        """
        return self._ask(Question.EVENTS, keywords)

    def count(self, **keywords: Unpack[CountKeywords]) -> int:
        """How many events the filters select. Takes innermost too."""
        (row,) = self._ask(Question.COUNT, keywords)
        return int(row["count"])

    def top(self, **keywords: Unpack[TopKeywords]) -> Result:
        """Where the time went. Takes the filters, by, sort, percentiles and limit (20; 0: all)."""
        return self._ask(Question.TOP, keywords)

    def busy(self, **keywords: Unpack[BusyKeywords]) -> Result:
        """How much of the window the events cover. Takes the filters, by and limit.

        With while_, a dict of filters, `overlap` says how much of that time those cover too. With
        each, it answers once for each span that matches; with every, for each interval.
        """
        return self._ask(Question.BUSY, keywords)

    def gaps(self, **keywords: Unpack[GapsKeywords]) -> Result:
        """The longest stretches in which no event runs. Takes the filters and limit (20; 0: all).

        With while_, a dict of filters, `meanwhile` has the first rows of their top in each gap.
        """
        return self._ask(Question.GAPS, keywords)

    def histogram(self, **keywords: Unpack[HistogramKeywords]) -> Result:
        """How the durations are spread. Takes the filters, and bucket for equal widths."""
        return self._ask(Question.HISTOGRAM, keywords)

    def diff(self, *, baseline: Trace | None = None, **keywords: Unpack[DiffKeywords]) -> Result:
        """What got slower or faster here, compared with one of three things.

        These are the traces of baseline; the window or trace of against, a dict of filters; or, for
        the slowest="5%" of the spans that each matches, the other spans. Takes the filters, by,
        sort and limit (20; 0: all). With fail_above="10%" and min_change, see `Result.regressions`.
        """
        if not isinstance(baseline, Trace | None):
            raise TypeError(f"baseline takes what traceseek.open() gives, not {baseline!r}")
        query = make_query(Question.DIFF, keywords)
        if baseline is not None:
            query = query._replace(baseline=baseline._open_results().trace)
        return Result(self._open_results(), Question.DIFF, query)

    def counters(self, **keywords: Unpack[CountersKeywords]) -> Result:
        """What counters did. Takes the filters, every, by, sort, reverse, limit and absolute."""
        return self._ask(Question.COUNTERS, keywords)

    def call_tree(self, **keywords: Unpack[CallTreeKeywords]) -> Result:
        """A row for each node of the call tree, from the root down.

        Takes the filters, by, frames, bottom_up, async_ and min_share (0.01), below which a branch
        is only counted.
        """
        return self._ask(Question.CALL_TREE, keywords)

    def _draw(self, query: Query, *, is_flame: bool, shows_rates: bool) -> Picture:
        kept = self._open_results()
        title = os.fsencode(self._paths[0])
        svg, *notes = _native.picture(kept.trace, title, query, is_flame, shows_rates)
        return Picture(svg.decode(), tuple(map(shown, (*kept.trace_notes, *notes))))

    def plot(self, *, rate: bool = False, **keywords: Unpack[PlotKeywords]) -> Picture:
        """The timeline of `traceseek plot`. With rate, counters show their change per second."""
        query = make_query(Question.OVERVIEW, keywords)
        return self._draw(query, is_flame=False, shows_rates=rate)

    def flame(self, **keywords: Unpack[FlameKeywords]) -> Picture:
        """The call tree as a flame graph. Takes the filters, by, frames, bottom_up and async_."""
        query = make_query(Question.CALL_TREE, given(keywords, FlameKeywords.__annotations__))
        return self._draw(query, is_flame=True, shows_rates=False)

    def slice(
        self, output: Path, *, force: bool = False, **keywords: Unpack[SliceKeywords]
    ) -> tuple[str, ...]:
        """Writes what the filters select as Chrome trace JSON, compressed for .gz and .zst.

        Takes absolute too; keep_metadata, which also copies what lies outside the selection; and
        keep_clock, which never shifts the times for Perfetto. Gives remarks for people, as
        `Result.notes` does. An existing trace is replaced only if it is a slice or with force, and
        never if it is being read.
        """
        kept = self._open_results()
        result = _native.ask(kept.trace, Question.SLICE, make_query(Question.SLICE, keywords))
        _native.save_slice(kept.trace, result, os.fsencode(output), force)
        return tuple(map(shown, kept.trace_notes + _native.notes(result)))

    def close(self) -> None:
        """Lets go of the files, once the results that were asked for are gone too."""
        kept, self._kept = self._kept, None
        if kept is not None:
            kept.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _overview(self, kept: KeptResults) -> Result:
        """It leaves out what has been appended, since showing a trace should build no index."""
        has_several = "trace" in Result(kept, Question.INFO, Query())._columns
        columns = (b"trace", *_OVERVIEW_COLUMNS) if has_several else _OVERVIEW_COLUMNS
        return Result(kept, Question.INFO, Query(columns=columns))

    def _repr_html_(self) -> str | None:
        return self._overview(self._kept)._repr_html_() if self._kept else None

    def __repr__(self) -> str:
        more = f" and {len(self._paths) - 1} more" if len(self._paths) > 1 else ""
        return f"<traceseek.Trace {self._paths[0]!r}{more}: {self._contents()}>"

    def _contents(self) -> str:
        if self._kept is None:
            return "closed"
        try:
            rows = list(self._overview(self._kept))
        except Error as error:
            return str(error)
        readers = ", ".join(sorted({row["reader"] for row in rows}))
        events, tracks = (sum(row[name] for row in rows) for name in ("events", "tracks"))
        return f"{readers}, events={events:_}, tracks={tracks:_}"


def open(paths: Paths, **keywords: Unpack[OpenKeywords]) -> Trace:
    """Opens a trace, or several on one time axis, building each index that is missing or stale.

    Takes align, index_dir, reader, opt, threads, memory, strict and force. Damage in a trace gives
    a DamageWarning, or with strict an Error.
    """
    return Trace(path_list(paths), make_options(keywords))
