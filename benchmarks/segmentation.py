"""How well the tokenizers find the words of a Chinese treebank (UD GSDSimp, development part)."""

from itertools import accumulate, pairwise

from benchmarks.corpora import outside_data
from benchmarks.timing import print_table, row
from lexbits.tokenize.tokenizer import Tokenizer


def _spans(tokens: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len("".join(t.split())) for t in tokens), initial=0)))


def _scores(name: str, sentences: list[tuple[str, list[str]]]) -> str:
    split, right, found, wanted = Tokenizer(name).split, 0, 0, 0
    for text, words in sentences:
        ours, gold = _spans([t for chunk in text.split() for t in split(chunk)]), _spans(words)
        right, found, wanted = right + len(ours & gold), found + len(ours), wanted + len(gold)
    scores = right / found, right / wanted, 2 * right / (found + wanted)
    return row(f"`{name}`", *(f"{score:.3f}" for score in scores))


def main() -> None:
    treebank = outside_data("formats/zh_gsdsimp-ud-dev.conllu").read_text("utf-8")
    sentences = [
        (
            block.partition("# text = ")[2].partition("\n")[0],
            [line.split("\t")[1] for line in block.splitlines() if line.split("\t")[0].isdigit()],
        )
        for block in treebank.strip().split("\n\n")
    ]
    rows = [_scores(name, sentences) for name in ("icu", "jieba")]
    print_table(["tokenizer", "precision", "recall", "F1"], rows)


if __name__ == "__main__":
    main()
