"""Small treebanks for the tests, and a plain reading of CoNLL-U to hold lexbits to."""

from collections import Counter


def conllu(*documents):
    """Documents of sentences of words, each ``form/lemma/pos/head/dep``, as CoNLL-U."""
    lines = []
    for sentences in documents:
        lines.append("# newdoc")
        for sentence in sentences:
            for number, word in enumerate(sentence.split(), 1):
                form, lemma, pos, head, dep = [*word.split("/"), "_", "_"][:5]
                lines.append(f"{number}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{dep}\t_\t_")
            lines.append("")
    return "\n".join(lines) + "\n"


def arcs(text):
    """Counts of (relation, node, word) from both ends, with words as (lemma, pos)."""
    found = Counter()
    for sentence in text.split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines() if line.split("\t")[0].isdigit()]
        words = {
            r[0]: ((r[1] if r[2] == "_" else r[2]).lower().replace("’", "'"), r[3]) for r in rows
        }
        for number, *_, head, label, _, _ in rows:
            cases = [words[r[0]][0] for r in rows if r[6] == number and r[7] == "case"]
            if cases and label.partition(":")[0] in ("obl", "nmod") and label != "nmod:poss":
                label = f"prep:{cases[0]}"
            if head != "0":
                found[label, words[head], words[number]] += 1
                found[label + "_of" * (label != "conj"), words[number], words[head]] += 1
    return found
