"""An answer, as rows, an Arrow stream or a pandas DataFrame."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import Error, shown
from ._query import Query, Question

if TYPE_CHECKING:
    import pandas


class Result:
    """The answer to a question: iterate over it, or hand it to pyarrow, Polars or DuckDB.

    Rows are worked out as they are read, and again for each further reader. It stays usable after
    its trace is closed. `notes` has remarks for people, such as which span `during` chose.
    """

    notes: tuple[str, ...]

    def __init__(self, trace: _native.TraceHandle, question: Question, query: Query) -> None:
        self._ask = partial(_native.ask, trace, question, query)
        # Asking now raises at the caller's line. The first reader gets this handle.
        self._unread = [self._ask()]
        self._columns = [_native.decode(name) for name in _native.columns(self._unread[0])]
        self._take_notes(self._unread[0])

    def _take_notes(self, handle: _native.ResultHandle) -> None:
        self.notes = tuple(map(shown, _native.notes(handle)))

    def _handle(self) -> _native.ResultHandle:
        try:
            return self._unread.pop()
        except IndexError:
            return self._ask()

    def _batches(self, load_json: Callable[[str], Any] | None) -> Iterator[list[dict[str, Any]]]:
        handle = self._handle()
        while rows := _native.next_rows(handle, load_json):
            yield rows
        self._take_notes(handle)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """A dict for each row, like a line of the command's `--format jsonl`."""
        return itertools.chain.from_iterable(self._batches(json.loads))

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        """The Arrow PyCapsule interface. The consumer casts if it wants another schema."""
        return _native.export_arrow(self._handle())

    def to_pandas(self) -> pandas.DataFrame:
        """All rows, with labels as categoricals. Needs pandas and pyarrow."""
        try:
            import pandas
            import pyarrow
        except ImportError as error:
            raise ImportError(f"{error}; to_pandas() needs pandas and pyarrow") from error
        try:
            table = pyarrow.table(self)
        except OSError as error:
            raise Error(shown(str(error).encode())) from None
        exact = {pyarrow.bool_(): pandas.BooleanDtype(), pyarrow.int64(): pandas.Int64Dtype()}
        # Left to itself, pandas would round an integer column with a null to floats.
        plain = [field.name for field in table.schema if not field.nullable]
        frame = table.select(plain).to_pandas(use_threads=False)
        rest = table.drop_columns(plain).to_pandas(types_mapper=exact.get, use_threads=False)
        for position, name in enumerate(table.column_names):
            if name not in plain:
                frame.insert(position, name, rest[name])
            # Without labels a column would get another type, which others cannot be joined to.
            column = frame[name]
            if column.dtype == "category" and column.cat.categories.empty:
                frame[name] = column.cat.set_categories(pandas.Index([""])[:0])
        return frame

    def __repr__(self) -> str:
        return "\n".join([f"<traceseek.Result: {', '.join(self._columns)}>", *self.notes])
