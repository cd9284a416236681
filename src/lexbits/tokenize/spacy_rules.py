"""The rules of a spaCy tokenizer, kept in an index so that a query can be cut without spaCy."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import Any

Rules = tuple[tuple[str, str], ...]
"""Each is one of `_PATTERNS` and its expression, or ``case`` and its tokens."""

_PATTERNS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")


def rules_of(nlp: Any) -> Rules:
    """A pipeline's rules; none if its tokenizer is of another kind, as for Chinese and Japanese."""
    from spacy.attrs import ORTH

    if not hasattr(nlp.tokenizer, "infix_finditer"):
        return ()
    owners = {name: getattr(getattr(nlp.tokenizer, name), "__self__", None) for name in _PATTERNS}
    patterns = [(name, o.pattern) for name, o in owners.items() if isinstance(o, re.Pattern)]
    cases = (
        " ".join(token.get(ORTH) or token["ORTH"] for token in tokens)
        for text, tokens in (nlp.tokenizer.rules or {}).items()
        if text.split() == [text]
    )
    return (*patterns, *(("case", tokens) for tokens in sorted(cases)))


def split_by_rules(chunk: str, rules: Rules) -> list[str]:
    """The tokens of a run of text without white space, by the steps that spaCy documents."""
    cases, patterns = _prepared(rules)

    def found(name: str, text: str) -> list[re.Match[str]]:
        matches = re.finditer(patterns[name], text) if name in patterns else ()
        return [match for match in matches if match[0]]

    def is_whole(name: str) -> bool:
        return name in patterns and re.match(patterns[name], chunk) is not None

    def case(text: str) -> list[int] | None:
        # A query is blind to case, and DON'T stands for don't.
        return cases.get(text) or (cases.get(text.lower()) if text.isupper() else None)

    before: list[str] = []
    after: list[str] = []
    while chunk and not (case(chunk) or is_whole("token_match")):
        prefix = next((match[0] for match in found("prefix_search", chunk)), "")
        before, chunk = [*before, prefix], chunk[len(prefix) :]
        suffix = next((match[0] for match in found("suffix_search", chunk)), "")
        if prefix and case(chunk):
            break
        after, chunk = [suffix, *after], chunk.removesuffix(suffix)
        if not (prefix or suffix):
            break
    edges = case(chunk) or []
    if not (edges or is_whole("token_match") or is_whole("url_match")):
        edges = [edge for m in found("infix_finditer", chunk) if m.start() for edge in m.span()]
    middle = (chunk[start:stop] for start, stop in zip([0, *edges], [*edges, None], strict=True))
    tokens: list[str] = []
    for token in filter(None, (*before, *middle, *after)):
        if tokens and len(cases.get(tokens[-1] + token, ())) == 1:  # As Dr. in Dr.No.
            tokens[-1] += token
        else:
            tokens.append(token)
    return tokens


@lru_cache(maxsize=4)
def _prepared(rules: Rules) -> tuple[dict[str, list[int]], dict[str, str]]:
    """Where each special case's tokens end, and the expressions."""
    spelt = (value.split() for kind, value in rules if kind == "case")
    cases = {"".join(tokens): list(accumulate(map(len, tokens))) for tokens in spelt}
    return cases, {kind: value for kind, value in rules if kind != "case"}
