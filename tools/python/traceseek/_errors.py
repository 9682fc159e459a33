"""What goes wrong, and how the library's failures map to it."""

from __future__ import annotations

import os

from . import _native


class Error(Exception):
    """A question could not be answered. The message gives the cause.

    `status` is the library's tseek_status, `path` the file at fault and `offset` the byte in it;
    each is None where it does not apply. `needs_reopen` says that opening again is the remedy.
    """

    status: int | None = None
    path: str | None = None
    offset: int | None = None
    needs_reopen: bool = False


class UsageError(Error, ValueError):
    """An argument makes no sense."""


class NotFoundError(Error, LookupError):
    """What the question names, such as a track or the span of `during`, is not there."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class TraceWarning(UserWarning):
    """A trace is damaged or odd. Every whole event in it is still given."""


class DamageWarning(TraceWarning):
    """Part of a trace is lost or unreadable, so answers may lack events."""


_BY_STATUS: dict[int, type[Exception]] = {
    -1: UsageError,
    -2: FileError,
    -3: MemoryError,
    -6: NotFoundError,
    -10: UsageError,
}
_WOULD_REPLACE_TRACE = -10


def shown(message: bytes) -> str:
    """Messages quote traces, whose bytes must not steer a terminal."""
    text = _native.decode(message)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def warnings_of(trace: _native.TraceHandle) -> list[TraceWarning]:
    return [
        (DamageWarning if is_damage else TraceWarning)(shown(text))
        for text, is_damage in _native.warnings(trace)
    ]


def failure(status: int, message: bytes, path: bytes | None, offset: int, reopen: int) -> Exception:
    """The extension calls this with the fields of a tseek_error."""
    remedy = " (call traceseek.open again)" if reopen else ""
    if status == _WOULD_REPLACE_TRACE:
        remedy = "; choose another name, or pass force=True to replace it"
    error = _BY_STATUS.get(status, Error)(shown(message) + remedy)
    if isinstance(error, Error):
        error.status = status
        error.path = None if path is None else os.fsdecode(path)
        error.offset = None if offset < 0 else offset
        error.needs_reopen = bool(reopen)
    return error
