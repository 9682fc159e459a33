"""Reads the values of keyword arguments. `name` is the keyword, for messages."""

import operator
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, SupportsIndex, TypeAlias

from . import _native
from ._errors import UsageError

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Iterable[Path]
Texts: TypeAlias = str | Iterable[str]
Time: TypeAlias = str | SupportsIndex

MOST = 2**63 - 1
UNSET, FROM_START, FROM_END, ON_CLOCK = range(4)


class Moment(NamedTuple):
    """A tseek_time."""

    ns: int = 0
    anchor: int = UNSET


def given(keywords: Mapping[str, object], known: Iterable[str]) -> dict[str, Any]:
    """The keywords that are not None, once all are known."""
    names = sorted(known)
    for name in keywords:
        if name not in names:
            import difflib

            nearest = difflib.get_close_matches(name, names, n=1)
            hint = f"did you mean {nearest[0]!r}?" if nearest else "use " + ", ".join(names)
            raise TypeError(f"unexpected keyword argument {name!r}; {hint}")
    return {name: value for name, value in keywords.items() if value is not None}


def integer(name: str, value: object, least: int = 0, most: int = MOST - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} takes a whole number, not {value!r}")
    number = operator.index(value)
    if not least <= number <= most:
        raise UsageError(f"{name} is {number}, but must be from {least} to {most}")
    return number


def text(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{name} takes text, not {value!r}")
    return value.encode(errors="surrogateescape")


def several(name: str, value: object, read: Callable[[str, object], bytes]) -> tuple[bytes, ...]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return (read(name, value),)
    items = tuple(read(name, item) for item in value)
    if not items:
        raise UsageError(f"{name} is an empty list; leave it out, or give None")
    return items


def moment(name: str, value: object) -> Moment:
    if isinstance(value, str):
        try:
            return Moment(*_native.parse_time(text(name, value)))
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} takes text such as '1.5s', or whole nanoseconds, not {value!r}")
    return Moment(integer(name, value, -MOST, MOST), FROM_START)


def duration(name: str, value: object, least: int = 1) -> int:
    ns, anchor = moment(name, value)
    if anchor != FROM_START or ns < least:
        raise UsageError(f"{name}: {value!r} is not a length of time of {least}ns or more")
    return ns


def size(name: str, value: object) -> int:
    if isinstance(value, str):
        parts = re.fullmatch(r"(\d+\.?\d*) ?(?:([KMGT])I?)?B?", value.upper())
        if not parts:
            raise UsageError(f"{name}: {value!r} is not a size, such as 256M or 2G")
        value = int(float(parts[1]) * 1024 ** " KMGT".index(parts[2] or " "))
    return integer(name, value, 1)


def path_list(paths: Paths) -> list[str]:
    if isinstance(paths, str | bytes | os.PathLike):
        return [os.fsdecode(paths)]
    return [os.fsdecode(path) for path in paths]
