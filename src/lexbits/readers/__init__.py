"""Sources of text to batches of documents with metadata."""

from lexbits.readers.batch import Batch, Tokens
from lexbits.readers.sources import read_batches, read_table
from lexbits.readers.streams.options import Reading
from lexbits.readers.tables.columns import match_column

__all__ = ["Batch", "Reading", "Tokens", "match_column", "read_batches", "read_table"]
