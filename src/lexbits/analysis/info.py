"""What does a source hold?"""

from pathlib import Path
from typing import Unpack

import icu4py
import numpy as np
import polars as pl

from lexbits._options import Source, Writing
from lexbits.analysis.ranking import hand_over
from lexbits.analysis.study import Study, open_study
from lexbits.corpus.index.files import IndexFile
from lexbits.corpus.index.manifest import entries, is_index, read_manifest


def info(source: Source, **options: Unpack[Writing]) -> pl.DataFrame:
    """The size and the settings of a source. An index is also checked, byte for byte.

    Returns:
        ``property`` and ``value``, both as text. The properties are ``documents``, ``tokens``,
        ``words``, ``types`` (distinct words), ``columns``, ``tokenizer``, ``language``, the other
        reading options that were given and ``icu_version``; and of an index ``format_version``,
        ``lexbits_version``, ``bytes`` and ``verified``.
    """
    with open_study(source, options, Writing) as study:
        saved = _verified(Path(source), study) if is_index(source) else {}
        contents, counts = study.contents, study.lexicon.per_word(study.type_counts())[:-1]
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
        return hand_over(iter([frame]), frame.height, study.options)


def _verified(folder: Path, study: Study) -> dict[str, object]:
    manifest = read_manifest(folder)
    files = [IndexFile(folder.resolve(), entry) for entry in entries(manifest)]
    size = sum(study.runner.map(_checked_size, files, "Verifying"))
    versions = {
        name: manifest[name] for name in ("icu_version", "format_version", "lexbits_version")
    }
    return versions | {"bytes": size, "verified": "every file matches its checksum"}


def _checked_size(file: IndexFile) -> int:
    return len(file.content())
