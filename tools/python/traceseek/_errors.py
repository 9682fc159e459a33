"""What goes wrong, and how the library's failures map to it."""

from . import _native


class Error(Exception):
    """A question could not be answered. The message gives the cause."""


class UsageError(Error, ValueError):
    """An argument makes no sense."""


class NotFoundError(Error, LookupError):
    """`track` or `during` matches nothing."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class TraceWarning(UserWarning):
    """A trace is damaged or odd. Every whole event in it is still given."""


_BY_STATUS: dict[int, type[Exception]] = {
    -1: UsageError,
    -2: FileError,
    -3: MemoryError,
    -6: NotFoundError,
}
_STALE = (-7, -8)


def shown(message: bytes) -> str:
    """Messages quote traces, whose bytes must not steer a terminal."""
    text = _native.decode(message)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def failure(status: int, message: bytes) -> Exception:
    """The extension calls this with a tseek_status."""
    remedy = " (call traceseek.open again)" if status in _STALE else ""
    return _BY_STATUS.get(status, Error)(shown(message) + remedy)
