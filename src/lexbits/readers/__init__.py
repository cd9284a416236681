"""Sources of text to batches of documents with metadata."""

from lexbits.readers.batch import Batch, Tokens
from lexbits.readers.columns import match_column
from lexbits.readers.options import Reading
from lexbits.readers.sources import read_batches, read_table

__all__ = ["Batch", "Reading", "Tokens", "match_column", "read_batches", "read_table"]
