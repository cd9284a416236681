"""From any source to a corpus."""

from dataclasses import fields, replace
from os import PathLike
from typing import Any, Unpack

from lexbits._errors import InputError, OptionError
from lexbits._options import Running, Source, Sourcing, as_list, check_names, flag, pick
from lexbits.corpus.building import Builder
from lexbits.corpus.conditions import Condition
from lexbits.corpus.copies import warn_of_copies, without_copies
from lexbits.corpus.corpus import Contents, Corpus, contents_of
from lexbits.corpus.splitting import Split
from lexbits.corpus.vocabulary import Vocabulary
from lexbits.readers import Reading, read_batches
from lexbits.runtime.runner import Runner, running
from lexbits.runtime.store import HeldFrame
from lexbits.tokenize.tokenizer import Tokenizer

_SHARE_OF_MEMORY = 0.2
# The options that are used up by the time that text has become a corpus.
_READER_OPTIONS = tuple(field.name for field in fields(Reading))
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


def load(source: Source, options: Sourcing, runner: Runner, lasting: bool = False) -> Contents:
    """The selected documents of a source. Unless lasting, their files end with the runner."""
    given: dict[str, Any] = dict(pick(options, Sourcing))
    settings = {name: given[name] for name in _SETTINGS if name in given}
    if isinstance(source, Corpus):
        contents, fresh = contents_of(source), False
        _refuse_other_settings(contents, settings)
    else:
        contents, fresh = _build(source, settings, runner, lasting), True
    conditions = [Condition.parse(text, contents.columns) for text in as_list(given.get("where"))]
    contents = contents.where(conditions)
    if given.get("dedupe"):
        contents = without_copies(contents, runner)
    elif fresh:
        warn_of_copies(contents, runner)
    return replace(contents, running=running_options(source, options))


def _build(source: Source, settings: dict[str, Any], runner: Runner, lasting: bool) -> Contents:
    tokenizer = Tokenizer.choose(settings.get("tokenizer", "icu"), settings.get("language", "en"))
    split = Split.parse(settings.get("split"))
    for_reader = {name: settings[name] for name in _READER_OPTIONS if name in settings}
    for_reader["remove"] = tuple(as_list(settings.get("remove")))
    reading = Reading(**for_reader)
    builder = Builder(runner, runner.store(_SHARE_OF_MEMORY, lasting), tokenizer, split)
    shards = tuple(builder.shards(read_batches(source, reading, runner.budget.batch_bytes)))
    if not any(shard.size for shard in shards):
        what = repr(str(source)) if isinstance(source, str | PathLike) else "the source"
        raise InputError(
            f"The corpus is empty: {what} holds no text. "
            "Check the path, --text-column and --remove."
        )
    types = HeldFrame(builder.types.strings().to_frame("type"))
    vocabulary = Vocabulary(types, tokenizer.all_words)
    return Contents(
        vocabulary, shards, tuple(builder.columns), tokenizer, settings, owner=builder.store
    )


def _refuse_other_settings(contents: Contents, settings: dict[str, Any]) -> None:
    """A reading option that cannot take effect must not pass as if it had."""
    usual = {"tokenizer": "icu", "language": "en"} | vars(Reading())
    for name, value in settings.items():
        used = contents.settings.get(name, usual.get(name))
        if _spelling(value) != _spelling(used):
            raise OptionError(
                f"{flag(name)} applies when text is read, and this corpus is read already "
                f"(with {name}={used!r}). Read or index the original text with it."
            )


def _spelling(value: object) -> list[str]:
    return [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
