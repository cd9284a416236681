"""Raw text to ranked bigrams with other tools, each as a practised user would write it.

Every line is a document and words are lower-cased. The tokens come from one regular expression,
the fastest way that these tools offer. Each function imports its own library, so that a process
pays for no other.
"""

# mypy: disable-error-code="import-untyped"

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

MIN_COUNT = 5

Ranking = list[tuple[str, float]]

_WORD = r"\w+(?:['’-]\w+)*"
_TOP = 20


def _documents(path: Path) -> Iterator[list[str]]:
    words = re.compile(_WORD).findall
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            yield words(line.lower())


def with_nltk(path: Path) -> Ranking:
    """Ranked by likelihood ratio."""
    from nltk.collocations import BigramCollocationFinder
    from nltk.metrics import BigramAssocMeasures

    finder = BigramCollocationFinder.from_documents(_documents(path))
    finder.apply_freq_filter(MIN_COUNT)
    scored = finder.score_ngrams(BigramAssocMeasures.likelihood_ratio)
    return [(" ".join(pair), score) for pair, score in scored[:_TOP]]


def with_gensim(path: Path) -> Ranking:
    """Ranked by NPMI, since Phrases has no likelihood ratio."""
    from gensim.models.phrases import Phrases

    model = Phrases(
        _documents(path), min_count=MIN_COUNT, scoring="npmi", threshold=-1, delimiter=" "
    )
    return sorted(model.export_phrases().items(), key=lambda item: -item[1])[:_TOP]


def with_polars(path: Path) -> Ranking:
    """Ranked by count alone, with no marginals and no score."""
    import polars as pl

    # The break put back on each line becomes a token that keeps pairs from spanning two lines.
    text = pl.col("line").str.to_lowercase() + "\n"
    word, following = pl.col("word"), pl.col("following")
    counts = (
        pl.scan_lines(path)
        .select(word=text.str.extract_all(_WORD + r"|\n"))
        .explode("word")
        .with_columns(following=word.shift(-1))
        .filter(word != "\n", following != "\n")
        .group_by(word, following)
        .len()
        .filter(pl.col("len") >= MIN_COUNT)
        .top_k(_TOP, by="len")
        .sort("len", descending=True)
        .collect(engine="streaming")
    )
    return [(f"{first} {second}", count) for first, second, count in counts.iter_rows()]


def join_with_gensim(path: Path, output: Path, passes: int) -> None:
    """Learn phrases and write the text with them joined. The tokens are made once, and kept."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases

    documents = list(_documents(path))
    for _ in range(passes):
        model = Phrases(
            documents, MIN_COUNT, 0.5, scoring="npmi", connector_words=ENGLISH_CONNECTOR_WORDS
        ).freeze()
        documents = [model[document] for document in documents]
    with output.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(document) + "\n" for document in documents)


RIVALS = {"nltk": with_nltk, "gensim": with_gensim, "polars": with_polars}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rival", choices=RIVALS)
    parser.add_argument("text", type=Path)
    arguments = parser.parse_args()
    for term, score in RIVALS[arguments.rival](arguments.text):
        print(ascii(term), score)


if __name__ == "__main__":
    main()
