"""Saving a source as an index."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

import icu4py

from lexbits._errors import StorageError
from lexbits._notes import note
from lexbits._options import Running, Source, Sourcing, check_names
from lexbits.corpus.appending import appended
from lexbits.corpus.corpus import Corpus
from lexbits.corpus.index.manifest import DATA, MANIFEST, read_manifest
from lexbits.corpus.index.opening import open_index
from lexbits.corpus.index.writing import only_writer, write_index
from lexbits.corpus.reading import load, running_options
from lexbits.runtime.runner import running


def index(
    source: Source,
    output: str | PathLike[str],
    *,
    append: bool = False,
    **options: Unpack[Sourcing],
) -> Corpus:
    """Read a source once, and save it in a folder that every function takes as its source.

    If the work is interrupted or the disk fills, an earlier index in the folder stays whole.

    Args:
        source: A `Corpus`, or anything that `read` takes.
        output: The folder: a new or empty one, or an index to replace.
        append: Add the documents to the index that is there, read with its tokenizer.

    Returns:
        The whole index, opened.
    """
    check_names(options, Sourcing)
    folder = Path(output).resolve()
    if append and not (folder / MANIFEST).is_file():
        raise StorageError(f"There is no index at {output} to add to. Leave out --append.")
    # In the index's own folder, what a killed build leaves behind is swept up by the next.
    where = running_options(source, options)
    with only_writer(folder), running(Running(scratch=folder / DATA) | where) as runner:
        runner = replace(runner, budget=replace(runner.budget, saving=True))
        if append:
            icu = read_manifest(folder)["icu_version"]
            if icu != icu4py.icu_version:
                note(
                    f"The index was made with ICU {icu}, and this is {icu4py.icu_version}: "
                    "a few words of the new documents may be cut differently."
                )
            write_index(appended(open_index(folder), source, options, runner), folder, runner, icu)
        else:
            write_index(load(source, options, runner), folder, runner)
    return Corpus(replace(open_index(folder), running=where))
