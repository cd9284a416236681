"""From any source to a corpus."""

from collections.abc import Iterable
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from lexbits._errors import InputError, OptionError
from lexbits._notes import note
from lexbits._options import Running, Source, Sourcing, as_list, check_names, flag, pick
from lexbits.corpus.building import Builder
from lexbits.corpus.conditions import Condition
from lexbits.corpus.contents import Contents
from lexbits.corpus.copies import warn_of_copies, without_copies
from lexbits.corpus.corpus import Corpus, contents_of
from lexbits.corpus.index.manifest import is_index
from lexbits.corpus.index.opening import open_index
from lexbits.corpus.labelling import labelled, metadata_table
from lexbits.corpus.splitting import Split
from lexbits.corpus.vocabulary import Vocabulary
from lexbits.readers import Batch, Reading, read_batches
from lexbits.runtime.runner import Runner, running
from lexbits.runtime.store import HeldFrame
from lexbits.tokenize.encoding import FIELD
from lexbits.tokenize.languages import language_code
from lexbits.tokenize.tokenizer import Tokenizer

_SHARE_OF_MEMORY = 0.2
_SHARE_FOR_LABELS = 0.05
_TYPES_LOOKED_AT = 3000
_UNSPLIT = Split()
# The options that are used up by the time that text has become a corpus.
_READER_OPTIONS = tuple(field.name for field in fields(Reading) if field.name != "metadata")
_SETTINGS = ("tokenizer", "language", "split", *_READER_OPTIONS)


def read(source: Source, **options: Unpack[Sourcing]) -> Corpus:
    """Read and tokenise a source once, to ask many questions of it.

    ``source`` is a file, folder, glob, archive or saved index; ``"-"`` for standard input;
    ``"sample:python"``; a list of texts, of token lists or of `Path` objects; or a data frame.
    A plain string is always a path. The running options become the corpus's defaults.
    """
    check_names(options, Sourcing)
    with running(running_options(source, options)) as runner:
        return Corpus(load(source, options, runner, lasting=True))


def running_options(source: Source, options: Sourcing) -> Running:
    """The running options that are given, over those that a corpus was read with."""
    earlier = contents_of(source).running if isinstance(source, Corpus) else Running()
    return earlier | pick(options, Running)


def is_read(source: Source) -> bool:
    """Whether a source is a corpus already, in memory or saved."""
    return isinstance(source, Corpus) or is_index(source)


def load(source: Source, options: Sourcing, runner: Runner, lasting: bool = False) -> Contents:
    """The selected documents of a source. Unless lasting, their files end with the runner."""
    given: dict[str, Any] = dict(pick(options, Sourcing))
    settings = {name: given[name] for name in _SETTINGS if name in given}
    fresh = not is_read(source)
    table = metadata_table(given["metadata"]) if "metadata" in given else None
    if fresh:
        contents = _build(source, settings, Reading.of(given), runner, lasting)
    else:
        contents = contents_of(source) if isinstance(source, Corpus) else open_index(Path(source))
        _refuse_other_settings(contents, settings)
    if table is not None:
        contents = labelled(contents, table, runner.store(_SHARE_FOR_LABELS, lasting))
    conditions = [Condition.parse(text, contents.columns) for text in as_list(given.get("where"))]
    contents = contents.where(conditions)
    if given.get("dedupe"):
        contents = without_copies(contents, runner)
    elif fresh:
        warn_of_copies(contents, runner)
    return replace(contents, running=running_options(source, options))


def _build(
    source: Source, settings: dict[str, Any], reading: Reading, runner: Runner, lasting: bool
) -> Contents:
    tokenizer = Tokenizer.choose(settings.get("tokenizer", "icu"), settings.get("language", "en"))
    split = Split.parse(settings.get("split"))
    batches = read_batches(source, reading, tokenizer.batch_bytes(runner.budget.batch_bytes))
    contents = tokenised(batches, tokenizer, runner, split, lasting)
    if not contents.size:
        what = repr(str(source)) if isinstance(source, str | PathLike) else "the source"
        raise InputError(
            f"The corpus is empty: {what} holds no text. "
            "Check the path, --text-column and --remove."
        )
    if "tokenizer" not in settings:
        _recommend_a_tokenizer(contents.vocabulary.types.load()["type"].head(_TYPES_LOOKED_AT))
    shaping = {k: _recorded(v) for k, v in settings.items() if k not in ("tokenizer", "language")}
    return replace(contents, settings=shaping)


def tokenised(
    batches: Iterable[Batch],
    tokenizer: Tokenizer,
    runner: Runner,
    split: Split = _UNSPLIT,
    lasting: bool = False,
) -> Contents:
    """The corpus of some batches, which may hold no text."""
    builder = Builder(runner, runner.store(_SHARE_OF_MEMORY, lasting), tokenizer, split)
    shards = tuple(builder.shards(batches))
    types = HeldFrame(builder.types.strings().to_frame("type"))
    vocabulary = Vocabulary(types, tokenizer.all_words)
    return Contents(vocabulary, shards, tuple(builder.columns), tokenizer, {}, owner=builder.store)


def _recommend_a_tokenizer(types: pl.Series) -> None:
    """Say so if much of the text is Japanese or Chinese, and was not given in tokens."""
    found = types.filter(~types.str.contains(FIELD, literal=True))
    kana, han = (
        found.str.contains(script).sum() for script in (r"[\p{Hiragana}\p{Katakana}]", r"\p{Han}")
    )
    if kana > len(types) / 10:
        note(
            "ICU cuts Japanese verbs into fragments. --tokenizer sudachi (an extra) gives "
            "better words, and lemmas."
        )
    elif han > len(types) / 4:
        note(
            "ICU often cuts Chinese names in two. --tokenizer jieba (an extra) keeps more of them "
            "whole, and gives tags."
        )


def _recorded(value: object) -> str | list[str]:
    """An option's value as a manifest can hold it."""
    if isinstance(value, list | tuple):
        return [str(item) for item in value]
    return str(value) if isinstance(value, str | int | PathLike) else "custom"


def _refuse_other_settings(contents: Contents, settings: dict[str, Any]) -> None:
    """A reading option that cannot take effect must not pass as if it had."""
    used = {name: _recorded(value) for name, value in vars(Reading()).items() if value is not None}
    used |= contents.settings
    used |= {"tokenizer": contents.tokenizer.name, "language": contents.tokenizer.language}
    for name, value in settings.items():
        wanted = language_code(value) if name == "language" else _recorded(value)
        if as_list(wanted) != as_list(used.get(name)):
            how = f"with {used[name]!r}" if used.get(name) else "without it"
            raise OptionError(
                f"{flag(name)} applies when text is read, and this corpus was read already, "
                f"{how}. Read or index the original text with it."
            )
