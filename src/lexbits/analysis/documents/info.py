"""What does a source hold?"""

from pathlib import Path
from typing import Unpack

import icu4py
import numpy as np
import polars as pl

from lexbits._options import Source, WritingOptions
from lexbits.analysis.result import Result, analysis
from lexbits.analysis.view import View, open_view
from lexbits.corpus.index.files import IndexFile
from lexbits.corpus.index.manifest import is_index
from lexbits.corpus.index.opening import Index, open_index


@analysis
def info(source: Source, **options: Unpack[WritingOptions]) -> Result:
    """The size and the settings of a source. An index is also checked, byte for byte.

    Returns:
        ``property`` and ``value``, both as text. The properties are ``documents``, ``tokens``,
        ``words``, ``types`` (distinct words), ``columns``, ``tokenizer``, ``language``, the other
        reading options that were given and ``icu_version``; and of an index ``format_version``,
        ``lexbits_version``, ``bytes`` and ``verified``.
    """
    index = open_index(Path(source)) if is_index(source) else None
    view = open_view(index.contents if index else source, options, WritingOptions)
    saved = _verified(index, view) if index else {}
    contents, counts = view.contents, view.word_counts[:-1]
    facts = {
        "documents": contents.documents,
        "tokens": contents.size,
        "words": counts.sum(),
        "types": np.count_nonzero(counts),
        "columns": contents.columns,
        "tokenizer": contents.tokenizer.name,
        "language": contents.tokenizer.language,
        **contents.settings,
        "icu_version": icu4py.icu_version,
        **saved,
    }
    values = [", ".join(v) if isinstance(v, tuple | list) else str(v) for v in facts.values()]
    frame = pl.DataFrame({"property": list(facts), "value": values})
    return Result.of(frame, view.page)


def _verified(index: Index, view: View) -> dict[str, object]:
    size = sum(view.runner.here.map(_checked_size, index.files, "Verifying"))
    names = ("icu_version", "format_version", "lexbits_version")
    versions = {name: index.manifest[name] for name in names}
    return versions | {"bytes": size, "verified": "every file matches its checksum"}


def _checked_size(file: IndexFile) -> int:
    return len(file.content())
