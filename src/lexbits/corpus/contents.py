"""The inside of a corpus, and choosing documents from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexbits._errors import OptionError, listing, unknown
from lexbits._notes import counted, note
from lexbits._options import Running
from lexbits.corpus.conditions import Condition
from lexbits.corpus.shard import Shard
from lexbits.corpus.vocabulary import Vocabulary
from lexbits.runtime.store import Stored, StoredFrame
from lexbits.tokenize.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Contents:
    """What the rest of lexbits reads of a corpus."""

    vocabulary: Vocabulary
    shards: tuple[Shard, ...]
    columns: tuple[str, ...]
    tokenizer: Tokenizer
    settings: dict[str, Any]
    """The reading options that shaped the tokens and documents."""
    running: Running = field(default_factory=Running)
    """The running options it was read with: the defaults of every analysis of it."""
    owner: object = None
    """Keeps the temporary files alive."""
    cache: dict[str, Stored] = field(default_factory=dict)
    """Counts that hold for just these documents."""
    spread: StoredFrame | None = None
    """What `spread` gives for the usual words, if an index has kept it."""

    @cached_property
    def size(self) -> int:
        """The number of tokens."""
        return sum(shard.size for shard in self.shards)

    @cached_property
    def documents(self) -> int:
        """The number of documents."""
        return sum(shard.documents for shard in self.shards)

    def tables(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """Some columns of each shard's metadata."""
        return (shard.table(columns) for shard in self.shards)

    def labels(self, column: str) -> pl.Series:
        """The distinct values of a column, sorted."""
        parts = [table.to_series().unique() for table in self.tables([column])]
        return pl.concat(parts).unique().drop_nulls().sort()

    def select(self, wanted: Iterable[NDArray[np.bool_]]) -> "Contents":
        """Only some documents, given a mask for each shard."""
        shards = (shard.select(mask) for shard, mask in zip(self.shards, wanted, strict=True))
        return self.with_shards(shard for shard in shards if shard.documents)

    def with_shards(self, shards: Iterable[Shard]) -> "Contents":
        """Other documents under the same vocabulary."""
        return replace(self, shards=tuple(shards), cache={}, spread=None)

    def test(self, condition: Condition) -> list[pl.Series]:
        """A condition's outcome in each shard, null for the documents that it cannot judge."""
        column = condition.column
        outcomes = [table.select(condition.test()).to_series() for table in self.tables([column])]
        unjudged = sum(outcome.null_count() for outcome in outcomes)
        if unjudged == self.documents:
            raise OptionError(
                f"{condition.text} needs numbers or dates such as 2020-12-31, but {column} holds "
                f"{listing(self.labels(column), 5) or 'nothing'}."
            )
        if unjudged:
            note(
                f"Left out {counted(unjudged, 'document')} whose {column} is missing or cannot "
                f"be compared in {condition.text}."
            )
        if condition.sign in ("=", "!="):
            self._check_values(condition)
        return outcomes

    def _check_values(self, condition: Condition) -> None:
        """A value that no document has is most likely misspelt."""
        labels = self.labels(condition.column)
        absent = [value for value in condition.values if value and value not in labels]
        if len(absent) == len(condition.values) and condition.sign == "=":
            raise unknown(condition.column, absent[0], labels)
        whole = condition.values[-1]
        if ("," not in whole or whole in absent) and (
            absent := [v for v in absent if "," not in v]
        ):
            note(f"No document has the {condition.column} {listing(map(repr, absent))}.")

    def where(self, conditions: Iterable[Condition]) -> "Contents":
        """The documents that meet every condition."""
        contents = self
        for condition in conditions:
            outcomes = contents.test(condition)
            contents = contents.select(o.fill_null(False).to_numpy() for o in outcomes)
            if not contents.shards:
                labels = self.labels(condition.column)
                raise OptionError(
                    f"No document is left by {condition.text}. "
                    f"The values of {condition.column} are: {listing(labels)}."
                )
        return contents
