"""How a report was made: a paragraph for a paper, and the command."""

import re
import shlex
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from typing import Any

import icu4py

from lexbits._errors import listing
from lexbits._notes import counted
from lexbits._options import RunningOptions, Source, flag
from lexbits._version import VERSION
from lexbits.analysis.view import View
from lexbits.measures.association import ASSOCIATION
from lexbits.measures.keyness import KEYNESS
from lexbits.measures.registry import Registry
from lexbits.web.report.evidence import MOST_LINES
from lexbits.web.report.findings import ASSOCIATION_MEASURES, KEYNESS_MEASURES, Contrasts

_TOKENIZERS = {
    "icu": f"by the word boundaries of ICU {icu4py.icu_version}, with lexbits's rules for {{}}",
    "whitespace": "at white space",
    "sudachi": "by Sudachi",
    "jieba": "by jieba",
    "custom": "by a function of the author's",
}


def methods(view: View, words: int, contrasts: Contrasts | None, given: Mapping[str, Any]) -> str:
    """The paragraph."""
    contents, matching, tokenizer = view.contents, view.matching, view.contents.tokenizer
    tokens = _TOKENIZERS[tokenizer.name].format(f"the language “{tokenizer.language}”")
    unit = "Lemmas" if matching.layer == "lemma" else "Words"
    stems = f", and grouped by their Snowball stems ({matching.stem})" * bool(matching.stem)
    sentences = [
        f"The corpus ({counted(contents.documents, 'document')}, {counted(words, 'word')}) was "
        f"analysed with lexbits {VERSION}.",
        f"Text that did not come in tokens was cut into them {tokens}.",
        f"{unit} were counted {'as written' if matching.keep_case else 'in lower case'}{stems}.",
    ]
    shaping = {**contents.settings, **given}
    names = ("remove", "split", "where", "dedupe", "pos", "stopwords", "min_documents")
    if further := [
        " ".join(_arguments(name, shaping[name])) for name in names if shaping.get(name)
    ]:
        sentences.append(f"The further settings were {listing(further)}.")
    sentences.append(
        "Collocations are adjacent words within a sentence that occur at least "
        f"{counted(given['min_count'], 'time')}, with marginals counted over all such pairs; they "
        f"were scored by {_sourced(ASSOCIATION, ASSOCIATION_MEASURES)}."
    )
    if contrasts is not None:
        by = f" of “{given['by']}”" if given.get("by") else ""
        sentences += [
            f"Keywords were sought in {counted(len(contrasts.groups), 'group')}{by}, among the "
            f"{counted(contrasts.tested, 'word')} of that frequency, and scored by "
            f"{_sourced(KEYNESS, KEYNESS_MEASURES)}; the residual is a word's part of the "
            "information radius, with the groups weighted by size.",
            "Their p-values take the document as the unit, assume that documents are independent, "
            "and come from a saddlepoint approximation; q is the false discovery rate (Benjamini "
            "and Hochberg 1995).",
            "Distances are Jensen–Shannon divergences; their chance levels and p-values come from "
            f"{contrasts.permutations:,} random reassignments of whole documents.",
        ]
    sentences.append(
        f"Up to {MOST_LINES} concordance lines a term were drawn at random (seed {given['seed']}). "
        "Logarithms are to base 2, except in the log-likelihood ratio."
    )
    return " ".join(sentences)


def _sourced(registry: Registry[Any], names: Iterable[str]) -> str:
    docs = {measure.name: measure.function.__doc__ or "" for measure in registry}
    sources = ((name, re.search(r"Source: (.*?\d{4})", docs[name])) for name in names)
    return listing(f"{name} ({found[1]})" if found else name for name, found in sources)


def command(source: Source, given: Mapping[str, Any]) -> str:
    """The command line, or the call if only Python can say the arguments."""
    options = {
        name: value
        for name, value in given.items()
        if name not in RunningOptions.__annotations__ and value is not None and value is not False
    }
    paths = source if isinstance(source, list) else [source]
    named = isinstance(source, str) or all(isinstance(path, PathLike) for path in paths)
    if named and all(_is_spelt(name, value) for name, value in options.items()):
        arguments = [text for name, value in options.items() for text in _arguments(name, value)]
        return " ".join(["lexbits report", shlex.join(map(fspath, paths)), *arguments])
    spelt = (f"{name}={_literal(value)}" for name, value in options.items())
    return f"lexbits.report({_literal(source) if named else 'corpus'}, {', '.join(spelt)})"


def _is_spelt(name: str, value: object) -> bool:
    repeats = name in ("remove", "where") and isinstance(value, list | tuple)
    return repeats or isinstance(value, str | int | float | PathLike)


def _arguments(name: str, value: object) -> list[str]:
    if value is True:
        return [flag(name)]
    if not _is_spelt(name, value):
        return [flag(name), "(given in Python)"]
    values = value if isinstance(value, list | tuple) else [value]
    return [text for each in values for text in (flag(name), shlex.quote(str(each)))]


def _literal(value: object) -> str:
    if isinstance(value, list | tuple | set | range):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, PathLike):
        return f"Path({fspath(value)!r})"
    return repr(value) if isinstance(value, str | int | float) else "..."
