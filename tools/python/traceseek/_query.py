"""Keyword arguments, and the tseek_query that they stand for."""

import json
import numbers
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import IntEnum, IntFlag
from functools import partial
from typing import Any, Literal, NamedTuple, TypedDict

from . import _moments
from ._errors import UsageError
from ._values import MOST, Moment, Texts, Time, duration, given, integer, moment, several, text


class Filters(TypedDict, total=False):
    from_: Time | None
    to: Time | None
    for_: Time | None
    at: Time | Iterable[Time | None] | None
    after: Time | None
    before: Time | None
    during: str | None
    nth: int | Literal["longest"] | None
    on: Texts | None
    track: Texts | None
    process: Texts | None
    trace: Texts | None
    id: int | None
    linked: int | None
    name: Texts | None
    grep: Texts | None
    exclude: Texts | None
    under: Texts | None
    launched_under: Texts | None
    ignore_case: bool
    kind: Texts | None
    cat: Texts | None
    arg: Texts | Mapping[str, object] | None
    min_dur: Time | None
    max_dur: Time | None
    max_depth: int | None
    follow: bool


class Renaming(TypedDict, total=False):
    rename: Texts | None
    short_names: bool


class Selecting(Filters, Renaming, total=False):
    """The filters, and the new names that they see."""

    name_from: str | None


class CountKeywords(Selecting, total=False):
    innermost: bool


class QueryKeywords(CountKeywords, total=False):
    columns: Texts | None
    reverse: bool
    limit: int | None
    args: bool
    sort: Literal["start", "dur"] | None
    absolute: bool


class StepKeywords(TypedDict, total=False):
    each: str | None
    every: Time | None
    absolute: bool


class TopKeywords(Selecting, StepKeywords, total=False):
    columns: Texts | None
    by: Texts | None
    sort: str | None  # "self", "total", "sum", "count", "max", "mean", or such as "p99"
    limit: int | None
    percentiles: float | str | Iterable[float | str] | None
    across: Literal["track", "process", "trace"] | None
    frames: int | None
    async_: bool


class GapsKeywords(Selecting, total=False):
    columns: Texts | None
    while_: Filters | None
    limit: int | None
    async_: bool
    absolute: bool


class BusyKeywords(Selecting, StepKeywords, total=False):
    columns: Texts | None
    by: Texts | None
    while_: Filters | None
    limit: int | None
    async_: bool


class FlameKeywords(Selecting, total=False):
    by: Texts | None
    frames: int | None
    bottom_up: bool
    async_: bool


class CallTreeKeywords(FlameKeywords, total=False):
    columns: Texts | None
    min_share: float | None


class PlotKeywords(Selecting, total=False):
    absolute: bool


class HistogramKeywords(Selecting, total=False):
    columns: Texts | None
    bucket: Time | None
    async_: bool


class DiffKeywords(Selecting, total=False):
    against: Filters | None
    each: str | None
    slowest: str | None
    fail_above: str | None
    min_change: Time | None
    columns: Texts | None
    by: Texts | None
    sort: str | None
    limit: int | None
    frames: int | None
    async_: bool


class CountersKeywords(Selecting, total=False):
    columns: Texts | None
    every: Time | None
    by: Literal["name"] | None
    sort: Literal["rate", "delta", "max"] | None
    reverse: bool
    limit: int | None
    absolute: bool


class SliceKeywords(Selecting, total=False):
    absolute: bool
    keep_metadata: bool
    keep_clock: bool


class InfoKeywords(TypedDict, total=False):
    columns: Texts | None


class ArgsKeywords(Selecting, total=False):
    limit: int | None


class TracksKeywords(InfoKeywords, total=False):
    track: Texts | None
    process: Texts | None
    trace: Texts | None
    absolute: bool


class NamesKeywords(InfoKeywords, Renaming, total=False):
    absolute: bool
    name: Texts | None
    grep: Texts | None
    ignore_case: bool


class Question(IntEnum):
    INFO = 1
    TRACKS = 2
    NAMES = 3
    EVENTS = 4
    COUNT = 5
    TOP = 6
    COUNTERS = 7
    SLICE = 8
    OVERVIEW = 9
    ARG_KEYS = 12
    BUSY = 13
    GAPS = 14
    HISTOGRAM = 15
    DIFF = 16
    CALL_TREE = 17


class Flag(IntFlag):
    ABSOLUTE = 1
    ARGS = 2
    IGNORE_CASE = 4
    FOLLOW = 8
    KEEP_METADATA = 32
    KEEP_CLOCK = 64
    ASYNC_ = 128
    REVERSE = 256
    INNERMOST = 512
    SHORT_NAMES = 2048
    BOTTOM_UP = 16384


class Query(NamedTuple):
    """A tseek_query. The extension reads it by name."""

    flags: int = 0
    from_: Moment = Moment()
    to: Moment = Moment()
    for_: int = 0
    during: bytes | None = None
    nth: int = 0
    on: tuple[bytes, ...] = ()
    track: tuple[bytes, ...] = ()
    name: tuple[bytes, ...] = ()
    grep: tuple[bytes, ...] = ()
    exclude: tuple[bytes, ...] = ()
    under: tuple[bytes, ...] = ()
    kind: tuple[bytes, ...] = ()
    cat: tuple[bytes, ...] = ()
    arg: tuple[bytes, ...] = ()
    min_dur: int = 0
    levels: int = 0
    limit: int = 0
    sort: bytes | None = None
    by: tuple[bytes, ...] = ()
    percentiles: tuple[bytes, ...] = ()
    across: bytes | None = None
    frames: int = 0
    every: int = 0
    each: bytes | None = None
    bucket: int = 0
    min_share: float = 0.0
    while_: Any = None  # a Query
    against: Any = None  # likewise
    baseline: object = None  # a TraceHandle
    slowest: bytes | None = None
    fail_above: bytes | None = None
    min_change: int | None = None
    columns: tuple[bytes, ...] = ()
    process: tuple[bytes, ...] = ()
    trace: tuple[bytes, ...] = ()
    max_dur: int | None = None
    id: int | None = None
    linked: int | None = None
    launched_under: tuple[bytes, ...] = ()
    name_from: bytes | None = None
    rename: tuple[bytes, ...] = ()
    after: Moment = Moment()
    before: Moment = Moment()
    moments: bytes | None = None  # an array of tseek_time


KEYWORDS: dict[Question, Collection[str]] = {
    Question.INFO: InfoKeywords.__annotations__,
    Question.TRACKS: TracksKeywords.__annotations__,
    Question.NAMES: NamesKeywords.__annotations__,
    Question.EVENTS: QueryKeywords.__annotations__,
    Question.COUNT: CountKeywords.__annotations__,
    Question.TOP: TopKeywords.__annotations__,
    Question.BUSY: BusyKeywords.__annotations__,
    Question.GAPS: GapsKeywords.__annotations__,
    Question.OVERVIEW: PlotKeywords.__annotations__,
    Question.CALL_TREE: CallTreeKeywords.__annotations__,
    Question.HISTOGRAM: HistogramKeywords.__annotations__,
    Question.DIFF: DiffKeywords.__annotations__,
    Question.COUNTERS: CountersKeywords.__annotations__,
    Question.ARG_KEYS: ArgsKeywords.__annotations__,
    Question.SLICE: SliceKeywords.__annotations__,
}
_TOP_ROWS = 20


def _nth(name: str, value: object) -> int:
    if value == "longest":
        return MOST
    if isinstance(value, str) or value == 0:
        raise UsageError(f"{name} is 1, 2, ..., -1, -2, ... or 'longest', not {value!r}")
    return integer(name, value, -MOST)


def _share(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool):
        raise TypeError(f"{name} takes a number such as 0.01, not {value!r}")
    if not 0 < float(value) <= 1:
        raise UsageError(f"{name} is above 0 and at most 1, not {value!r}")
    return float(value)


def _at(name: str, value: Any) -> Moment | bytes:
    return _moments.pack(name, value) if _moments.is_array(value) else moment(name, value)


def _comma_list(name: str, value: object) -> tuple[bytes, ...]:
    items = several(name, value, lambda _, item: text(name, str(item)))
    return tuple(items[0].split(b",")) if isinstance(value, str) else items


def _equality(key: str, value: object) -> str:
    if set(key) & set("=<>~"):
        raise UsageError(f"a key in arg cannot hold =, <, > or ~, as {key!r} does")
    if isinstance(value, bool | dict | list) or value is None:
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    elif not isinstance(value, str | numbers.Number):
        raise TypeError(f"arg takes a JSON value for {key!r}, not {value!r}")
    return f"{key} = {value}"


def _arg_filters(name: str, value: object) -> tuple[bytes, ...]:
    if isinstance(value, Mapping):
        filters = []
        for key, wanted in value.items():
            choices = wanted if isinstance(wanted, list | tuple | set) else [wanted]
            if not choices:
                raise UsageError(f"arg has no value for {key!r}")
            filters += [_equality(key, choice) for choice in choices]
        value = filters
    return several(name, value, text)


def _selection(name: str, value: object) -> Query:
    if not isinstance(value, Mapping) or not value:
        raise UsageError(
            f'{name} is a dict of filters, such as {{"cat": "kernel"}} or {{"from_": "2s"}}, '
            f"not {value!r}"
        )
    return make_query(Question.COUNT, given(value, Filters.__annotations__))


_READERS: dict[str, Callable[[str, object], object]] = {
    **dict.fromkeys(("from_", "to", "after", "before"), moment),
    **dict.fromkeys(("for_", "min_dur", "max_dur", "min_change"), partial(duration, least=0)),
    **dict.fromkeys(("during", "name_from", "sort", "across"), text),
    **dict.fromkeys(("by", "percentiles", "columns"), _comma_list),
    **dict.fromkeys(("limit", "max_depth", "frames", "id", "linked"), integer),
    **dict.fromkeys(
        ("on", "track", "process", "trace", "name", "grep", "exclude", "under", "kind", "cat"),
        partial(several, read=text),
    ),
    **dict.fromkeys(("launched_under", "rename"), partial(several, read=text)),
    "arg": _arg_filters,
    **dict.fromkeys(("every", "bucket"), duration),
    **dict.fromkeys(("while_", "against"), _selection),
    **dict.fromkeys(("each", "slowest", "fail_above"), text),
    "min_share": _share,
    "nth": _nth,
    "at": _at,
}


def make_query(question: Question, keywords: Mapping[str, object]) -> Query:
    if isinstance(keywords.get("args"), Mapping | str | list | tuple):
        raise UsageError(
            "args is True or False, and adds a column; to select events by their args, use "
            'arg="KEY=VALUE" or arg={"KEY": VALUE}'
        )
    fields: dict[str, Any] = {
        "flags": 0,
        "limit": _TOP_ROWS if question in (Question.TOP, Question.DIFF, Question.GAPS) else 0,
    }
    for name, value in given(keywords, KEYWORDS[question]).items():
        if name in _READERS:
            fields[name] = _READERS[name](name, value)
        elif value:
            fields["flags"] |= Flag[name.upper()].value
    if "max_depth" in fields:
        fields["levels"] = fields.pop("max_depth") + 1
    if "at" in fields:
        if fields.keys() & {"from_", "to", "for_", "during"}:
            raise UsageError("at is the whole window: leave out from_, to, for_ and during")
        at = fields.pop("at")
        if isinstance(at, bytes) and question not in (Question.EVENTS, Question.COUNT):
            raise UsageError("only query and count take an array for at")
        fields.update({"moments": at} if isinstance(at, bytes) else {"from_": at, "for_": 1})
    elif fields.get("for_") == 0:  # which to the library is no length
        if fields.keys() >= {"from_", "to"}:
            raise UsageError("give at most two of from_, to and for_")
        instant = fields.get("to", fields.get("from_", moment("for_", 0)))
        fields.update(from_=instant, to=instant)
    return Query(**fields)
