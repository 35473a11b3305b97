"""Runs one user's function for one task of a flow.

After a greeting, each request on stdin gets one reply on stdout. A request is a big-endian length
of four bytes and an Arrow stream. The first has the result's type as its only column and the
function's definition as its metadata; later ones hold arguments; an empty one asks to close.
A reply is a kind byte, a length, and either an Arrow stream or the text of a fault.
"""

from __future__ import annotations

import datetime as dt
import decimal
import faulthandler
import importlib.util
import inspect
import math
import os
import signal
import struct
import sys
import threading
import time
import traceback
import zoneinfo
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

GREETING = b"\0millrace 1\n"
ANSWER, ROW_FAULT, FATAL_FAULT = range(3)
WIDEST_DECIMAL = decimal.Context(prec=38, rounding=decimal.ROUND_HALF_UP)

# The working directory, which `-c` puts on the path, must not hide a library.
sys.path[:] = [entry for entry in sys.path if entry]
try:
    import pyarrow as pa
except ImportError as missing:
    sys.exit(f"Python functions need pyarrow in {sys.executable}: {missing}")


class ContractError(Exception):
    """The function is wrong whatever its rows are."""


class Struct(dict[str, Any]):
    """A STRUCT, whose fields are items and attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def is_instant(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) and kind.tz)


def to_user(value: Any, kind: pa.DataType, zone: dt.tzinfo) -> Any:
    """As in PySpark, a TIMESTAMP is a naive datetime; it is in the session's zone."""
    if value is None:
        return None
    if is_instant(kind):
        return value.astimezone(zone).replace(tzinfo=None)
    if pa.types.is_map(kind):
        return {to_user(k, kind.key_type, zone): to_user(v, kind.item_type, zone) for k, v in value}
    if pa.types.is_list(kind):
        return [to_user(member, kind.value_type, zone) for member in value]
    if pa.types.is_struct(kind):
        return Struct((f.name, to_user(value[f.name], f.type, zone)) for f in kind)
    return value


def from_user(value: Any, kind: pa.DataType, zone: dt.tzinfo) -> Any:
    if value is None:
        return None
    if pa.types.is_map(kind):
        return [
            (from_user(k, kind.key_type, zone), from_user(v, kind.item_type, zone))
            for k, v in dict(value).items()
        ]
    if pa.types.is_nested(kind) and isinstance(value, str):
        raise TypeError("a str is no collection")
    if pa.types.is_list(kind):
        return [from_user(member, kind.value_type, zone) for member in value]
    if pa.types.is_struct(kind):
        members = [value[f.name] for f in kind] if isinstance(value, Mapping) else value
        return tuple(from_user(m, f.type, zone) for m, f in zip(members, kind, strict=True))
    if pa.types.is_timestamp(kind) and isinstance(value, dt.datetime):
        return value.replace(tzinfo=zone) if kind.tz and value.tzinfo is None else value
    if pa.types.is_decimal(kind) and isinstance(value, decimal.Decimal):
        return value.quantize(decimal.Decimal(1).scaleb(-kind.scale), context=WIDEST_DECIMAL)
    if pa.types.is_integer(kind) and isinstance(value, float) and value != math.floor(value):
        raise TypeError("a fraction is no whole number")  # Arrow would cut it short.
    return value


def values_of(column: pa.Array, zone: dt.tzinfo) -> list[Any]:
    return [to_user(value, column.type, zone) for value in column.to_pylist()]


def to_pandas(column: pa.Array, zone: dt.tzinfo) -> Any:
    import pandas as pd  # Plain functions run without it.

    if pa.types.is_struct(column.type):
        fields = zip(column.type, column.flatten(), strict=True)
        return pd.DataFrame({field.name: to_pandas(values, zone) for field, values in fields})
    if pa.types.is_nested(column.type):
        return pd.Series(values_of(column, zone), dtype=object)
    series = column.to_pandas()
    return series.dt.tz_convert(zone).dt.tz_localize(None) if is_instant(column.type) else series


def from_pandas(result: Any, kind: pa.DataType, zone: dt.tzinfo) -> pa.Array:
    import pandas as pd

    if isinstance(result, pd.DataFrame):
        if not pa.types.is_struct(kind):
            raise TypeError("a DataFrame is for a STRUCT")
        named = all(isinstance(label, str) for label in result.columns)
        columns = [
            from_pandas(result[field.name] if named else result.iloc[:, i], field.type, zone)
            for i, field in enumerate(kind)
        ]
        return pa.StructArray.from_arrays(columns, fields=list(kind))
    series = pd.Series(result)
    if series.dtype.kind in "biuf":
        # A narrower float may lose digits, but no other cast may.
        return pa.Array.from_pandas(series).cast(kind, safe=not pa.types.is_floating(kind))
    values = zip(series, series.isna(), strict=True)
    return pa.array([None if null else from_user(v, kind, zone) for v, null in values], kind)


def metadata_of(batch: pa.RecordBatch) -> dict[str, str]:
    return {key.decode(): value.decode() for key, value in batch.schema.metadata.items()}


def load(file: Path, entry: str) -> Callable[..., Any]:
    sys.path.insert(0, str(file.parent))
    name = f"user_{file.stem}" if file.stem in sys.modules else file.stem
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ContractError(f"The name of {file} must end in .py.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    found = getattr(module, entry, None)
    function: object = found() if inspect.isclass(found) else found
    if not callable(function):
        raise ContractError(f"{file} has no function `{entry}`, nor such a class with __call__.")
    return function


class Function:
    """The user's function, loaded and open."""

    def __init__(self, setup: pa.RecordBatch) -> None:
        settings = metadata_of(setup)
        self.result_type = setup.schema.field(0).type
        self.sql_type = settings["type"]
        self.takes_series = settings["language"] == "pandas"
        if self.takes_series:
            importlib.import_module("pandas")
        self.target: Any = load(Path(settings["file"]), settings["entry"])
        if hasattr(self.target, "open"):
            options = {
                key.removeprefix("option."): value
                for key, value in settings.items()
                if key.startswith("option.")
            }
            self.target.open(*([options] if inspect.signature(self.target.open).parameters else []))

    def close(self) -> None:
        if hasattr(self.target, "close"):
            self.target.close()

    def answer(self, batch: pa.RecordBatch) -> bytes:
        settings = metadata_of(batch)
        zone: dt.tzinfo = (
            zoneinfo.ZoneInfo(settings["zone"])
            if "zone" in settings
            else dt.timezone(dt.timedelta(seconds=int(settings["offset"])))
        )
        results = pa.record_batch([self.convert(self.call(batch, zone), zone)], ["result"])
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, results.schema) as writer:
            writer.write_batch(results)
        return bytes(stream.getvalue())

    def call(self, batch: pa.RecordBatch, zone: dt.tzinfo) -> Any:
        rows = batch.num_rows
        if not self.takes_series:
            columns = [values_of(column, zone) for column in batch.columns]
            return [self.target(*(column[row] for column in columns)) for row in range(rows)]
        result = self.target(*(to_pandas(column, zone) for column in batch.columns))
        if getattr(result, "ndim", 0) == 0 and not isinstance(result, list):
            raise ContractError(f"It returned a {type(result).__name__}. Return a Series.")
        if len(result) != rows:
            raise ContractError(f"It returned {len(result)} values for {rows} rows.")
        return result

    def convert(self, result: Any, zone: dt.tzinfo) -> pa.Array:
        kind = self.result_type
        try:
            if self.takes_series:
                return from_pandas(result, kind, zone)
            return pa.array([from_user(value, kind, zone) for value in result], kind)
        except (ArithmeticError, LookupError, TypeError, ValueError, pa.ArrowException) as error:
            raise TypeError(f"The result is no {self.sql_type}: {error!r}") from None


def describe(error: Exception) -> bytes:
    """The traceback, from the first frame that is the user's."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith("<"):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames)
    text = str(error) if isinstance(error, ContractError) else "".join(lines)
    return text.encode(errors="backslashreplace")


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves the pipes aside, so that prints, even those of C code, go to stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def exit_with_parent(parent: int) -> None:
    """A function that hangs would never notice that the engine was killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def receive() -> pa.RecordBatch | None:
        length = int.from_bytes(requests.read(4), "big")
        return pa.ipc.open_stream(requests.read(length)).read_next_batch() if length else None

    def reply(kind: int, body: bytes = b"") -> None:
        replies.write(struct.pack(">Bi", kind, len(body)) + body)
        replies.flush()

    replies.write(GREETING)
    replies.flush()
    try:
        function = Function(receive())
        reply(ANSWER)
        while (batch := receive()) is not None:
            try:
                reply(ANSWER, function.answer(batch))
            except (ContractError, ImportError, MemoryError):
                raise
            except Exception as error:
                reply(ROW_FAULT, describe(error))
        function.close()
        reply(ANSWER)
    except BrokenPipeError:
        return
    except Exception as error:
        reply(FATAL_FAULT, describe(error))


if __name__ == "__main__":
    faulthandler.enable()
    # Ctrl-C and service managers signal the whole group, while the engine still has rows to finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, args=(os.getppid(),), daemon=True).start()
    serve(*take_pipes())
