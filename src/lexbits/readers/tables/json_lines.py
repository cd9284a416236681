"""JSON Lines: an object a line."""

import json
from collections.abc import Iterator, Mapping

import polars as pl

from lexbits._errors import InputError
from lexbits.readers.streams.stream import Stream, line_chunks

_TOKEN_LISTS = (pl.List(pl.String), pl.List(pl.Null))


def read_json_lines(stream: Stream) -> Iterator[pl.DataFrame]:
    """The objects as rows, with the keys that each chunk has."""
    line = 1
    for chunk in line_chunks(stream):
        yield parse_lines(stream, chunk, line)
        line += chunk.count(b"\n")


def parse_lines(stream: Stream, chunk: bytes, first: int) -> pl.DataFrame:
    """The rows of some lines, given the number of the first."""
    try:
        return _parsed(chunk, pl.scan_ndjson(chunk, infer_schema_length=None).collect_schema())
    except (pl.exceptions.PolarsError, OSError):
        return _line_by_line(stream, chunk, first)


def _parsed(chunk: bytes, found: Mapping[str, pl.DataType]) -> pl.DataFrame:
    # As strings, values keep their own spelling whatever type their neighbours have.
    schema = {
        key: pl.List(pl.String) if dtype in _TOKEN_LISTS else pl.String()
        for key, dtype in found.items()
    }
    return pl.read_ndjson(chunk, schema=schema) if schema else pl.DataFrame()


def _line_by_line(stream: Stream, chunk: bytes, first: int) -> pl.DataFrame:
    """Name the lines at fault, and read what Python writes beyond the standard, such as NaN."""
    sound = []
    holds_lists: dict[str, set[bool]] = {}
    for number, line in enumerate(chunk.decode().split("\n"), first):
        if not line.strip():
            continue
        try:
            row = json.loads(line.lstrip("\ufeff"), parse_constant=lambda _: None)
            if not isinstance(row, dict):
                raise ValueError("it is another kind of value")
            sound.append(json.dumps(row, ensure_ascii=False, allow_nan=False))
        except (ValueError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else error
            problem = f"each line must be one JSON object, and this is not ({reason})."
            stream.omissions.broken_line(stream.name, number, problem)
            continue
        for key, value in row.items():
            kinds = holds_lists.setdefault(key.encode(errors="replace").decode(), set())
            if value is not None:
                kinds.add(isinstance(value, list) and all(isinstance(v, str) for v in value))
    found = {
        key: pl.List(pl.String) if kinds == {True} else pl.String()
        for key, kinds in holds_lists.items()
    }
    try:
        return _parsed("\n".join(sound).encode(errors="replace"), found)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{stream.name} cannot be read as JSON Lines: {error}") from None
