"""Two corpora as one."""

from dataclasses import replace

from lexbits._errors import OptionError
from lexbits.corpus.contents import Contents
from lexbits.runtime.store import Store
from lexbits.tokenize.interner import Interner


def joined(first: Contents, second: Contents, store: Store) -> Contents:
    """The documents of one corpus, then of another. The first one's shards stay as they are."""
    if first.tokenizer.name != second.tokenizer.name:
        raise OptionError(
            f"One corpus was read with --tokenizer {first.tokenizer.name} and the other with "
            f"{second.tokenizer.name}, so their words do not compare. Read both in the same way."
        )
    types = Interner()
    types.add_strings(first.vocabulary.types.load()["type"])
    numbers = types.add_strings(second.vocabulary.types.load()["type"])
    moved = (
        replace(shard, types=store.keep(numbers[shard.types.load()])) for shard in second.shards
    )
    return replace(
        first.with_shards((*first.shards, *moved)),
        vocabulary=first.vocabulary.with_types(types.strings(), second.vocabulary.is_old),
        columns=tuple(dict.fromkeys(first.columns + second.columns)),
        owner=(first.owner, second.owner),
        unwrapped=first.unwrapped if second.unwrapped is False else second.unwrapped,
        counts=None,
    )
