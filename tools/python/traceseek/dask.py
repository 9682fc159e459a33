"""Many traces on a Dask cluster, with the answers that the command gives.

Workers first build the indexes side by side, a task for each path. Then the traces are opened
together, and the library answers. The functions take the keywords of `traceseek.open` beside their
own, and run on the current Dask scheduler. Workers must see the traces, and `index_dir`, under the
same paths as the caller.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import dask

from . import _cluster
from ._cluster import Lister, Traces
from ._errors import TraceWarning, UsageError
from ._query import (
    KEYWORDS,
    BusyKeywords,
    Flag,
    HistogramKeywords,
    Query,
    QueryKeywords,
    Question,
    TopKeywords,
    make_query,
)
from ._trace import REBUILD, OpenKeywords, make_options
from ._values import Paths, given, path_list

if TYPE_CHECKING:
    import dask.dataframe
    import pandas
    from typing_extensions import Unpack

__all__ = ["busy", "histogram", "index", "query", "top"]

# The readers' options that name a file or a folder.
_PATH_OPTIONS = ("kallsyms", "symbols", "symfs")


class _QueryKeywords(OpenKeywords, QueryKeywords):
    pass


class _TopKeywords(OpenKeywords, TopKeywords):
    pass


class _BusyKeywords(OpenKeywords, BusyKeywords):
    pass


class _HistogramKeywords(OpenKeywords, HistogramKeywords):
    pass


def _task(function: Callable[..., object], *arguments: object) -> Any:
    """Dask would otherwise search the arguments for tasks, and take them apart."""
    return dask.delayed(partial(function, *arguments))()


def _read(paths: Paths, question: Question, keywords: Mapping[str, object]) -> tuple[Traces, Query]:
    opening = OpenKeywords.__annotations__
    chosen = given(keywords, [*opening, *KEYWORDS[question]])
    # Workers have their own folder and environment.
    if index_dir := chosen.get("index_dir", os.environ.get("TRACESEEK_INDEX_DIR")):
        chosen["index_dir"] = os.path.join(os.getcwd(), os.fsdecode(index_dir))
    if isinstance(opt := chosen.get("opt"), Mapping):
        chosen["opt"] = {
            key: os.path.join(os.getcwd(), str(value)) if key in _PATH_OPTIONS else value
            for key, value in opt.items()
        }
    options = make_options({name: chosen.pop(name) for name in opening if name in chosen})
    asked = make_query(question, chosen)
    if asked.moments is not None:
        raise UsageError("at takes one time here; for an array, use traceseek.open(paths).query")
    if asked.trace or (asked.while_ and asked.while_.trace):
        raise UsageError(
            "trace would be matched with the workers' paths; give fewer paths, "
            "or use traceseek.open(paths)"
        )
    named = tuple(map(os.fsencode, path_list(paths)))
    if not named:
        raise UsageError("no trace was named")
    return Traces(os.getcwdb(), named, options), asked


def _in_one_thread(traces: Traces) -> Traces:
    """Dask gives each of many tasks one thread."""
    return replace(traces, options=traces.options._replace(threads=traces.options.threads or 1))


def _for_each(traces: Traces, function: Callable[..., object], *arguments: object) -> Any:
    each = [replace(_in_one_thread(traces), paths=(path,)) for path in traces.paths]
    return dask.compute(*(_task(function, one, *arguments) for one in each))


def _prepared(traces: Traces, asked: Query) -> Traces:
    _for_each(traces, _cluster.prepare, asked)
    return replace(traces, options=traces.options._replace(flags=traces.options.flags & ~REBUILD))


def _warn(found: Iterable[TraceWarning], depth: int = 1) -> None:
    """`depth` is how many calls lie between this one and the user's."""
    for warning in found:
        warnings.warn(warning, stacklevel=depth + 2)


def _identity(root: str) -> object:
    """Device numbers differ between machines, so it is the caller that looks at the files."""
    try:
        status = os.stat(root)
    except OSError:
        return root
    return status.st_dev, status.st_ino


def index(paths: Paths, **keywords: Unpack[OpenKeywords]) -> list[dict[str, Any]]:
    """Builds each index that is missing or stale, now. Gives each trace's row of `info`."""
    traces, _ = _read(paths, Question.INFO, given(keywords, OpenKeywords.__annotations__))
    firsts: dict[object, dict[str, Any]] = {}
    for described in _for_each(traces, _cluster.describe):
        for row, found in described:
            if firsts.setdefault(_identity(row["root"]), row) is row:
                _warn(found)
    return list(firsts.values())


def query(paths: Paths, **keywords: Unpack[_QueryKeywords]) -> dask.dataframe.DataFrame:
    """The events, as a lazy Dask DataFrame with a partition for each trace. Indexes are built now.

    With `limit` there is one partition, in the command's order. sort="dur" needs a limit.
    """
    import dask.dataframe
    from dask.dataframe.utils import clear_known_categories

    traces, asked = _read(paths, Question.EVENTS, keywords)
    if asked.sort == b"dur" and not asked.limit:
        raise UsageError("sort='dur' needs a limit here; or call sort_values on the DataFrame")
    if asked.flags & Flag.REVERSE and not asked.limit:
        raise UsageError("reverse needs a limit here; or call sort_values on the DataFrame")
    traces = _prepared(traces, asked)
    no_rows, extents, found = _task(_cluster.plan_listing, traces, asked).compute()
    _warn(found)
    positions: Iterable[int | None] = [None]
    if len(extents) > 1 and not asked.limit:
        traces, positions = _in_one_thread(traces), range(len(extents))
    lister = _task(Lister, traces, asked, extents, no_rows)
    tasks = [dask.delayed(Lister.events)(lister, position) for position in positions]
    return dask.dataframe.from_delayed(tasks, clear_known_categories(no_rows), verify_meta=False)


def _answer(paths: Paths, question: Question, keywords: Mapping[str, object]) -> pandas.DataFrame:
    traces, asked = _read(paths, question, keywords)
    frame, found = _task(_cluster.answer, _prepared(traces, asked), question, asked).compute()
    _warn(found, depth=2)
    return frame


def top(paths: Paths, **keywords: Unpack[_TopKeywords]) -> pandas.DataFrame:
    """Where the time went in all the traces, worked out now.

    The frame's `attrs["notes"]` has the remarks, such as how many rows the limit left out.
    """
    return _answer(paths, Question.TOP, keywords)


def busy(paths: Paths, **keywords: Unpack[_BusyKeywords]) -> pandas.DataFrame:
    """How much of the window the events cover in each trace, worked out now."""
    return _answer(paths, Question.BUSY, keywords)


def histogram(paths: Paths, **keywords: Unpack[_HistogramKeywords]) -> pandas.DataFrame:
    """How the durations in all the traces are spread, worked out now."""
    return _answer(paths, Question.HISTOGRAM, keywords)
