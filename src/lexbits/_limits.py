"""The limits past which lexbits refuses, each far above real use."""

from typing import Final

TOKEN_BYTES: Final = 1 << 24  # A run of text with no space and no punctuation.
WINDOW: Final = 1000
SIZE: Final = 5
ROW_BYTES: Final = 1 << 28  # One row of a CSV, TSV or JSON Lines file.
