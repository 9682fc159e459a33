"""Writes a slice whole or not at all, and never over an input."""

import contextlib
import os
from collections.abc import Iterable

from ._errors import FileError, UsageError

_GZIP_LEVEL = 3


def check_output(output: str, inputs: Iterable[str]) -> None:
    # The ending also protects the files that a trace brings along, none of which is JSON.
    if not all(name.endswith((".json", ".json.gz")) for name in (output, os.path.realpath(output))):
        raise UsageError(f"{output}: the name of a slice ends in .json or .json.gz")
    for path in inputs:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            if os.path.samefile(output, path):
                raise UsageError(f"will not write to {output}: it is an input")


def write_whole(output: str, pieces: Iterable[bytes]) -> None:
    import gzip

    target = os.path.realpath(output)
    temporary = os.path.join(os.path.dirname(target), f".traceseek-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if output.endswith(".gz"):
                with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
                    packed.writelines(pieces)
            else:
                file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except FileError:
        raise
    except OSError as error:
        raise FileError(f"cannot write {output}: {error.strerror}") from error
    finally:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
