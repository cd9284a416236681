"""The labels of dependencies: Universal Dependencies' names for others, and plain headings."""

from typing import Final

AS_UNIVERSAL: Final = {
    "ROOT": "root",
    "acomp": "xcomp",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "neg": "advmod",
    "npadvmod": "obl:npmod",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
"""The labels of spaCy's English models that UD spells otherwise."""

INVERSE: Final = "_of"
PREPOSITION: Final = "prep:"

# For each relation, the heading from its head's side and from its dependent's.
_HEADINGS = {
    "obj": ("objects of {}", "verbs with {} as object"),
    "nsubj": ("subjects of {}", "words with {} as subject"),
    "nsubj:pass": ("passive subjects of {}", "passives with {} as subject"),
    "iobj": ("indirect objects of {}", "verbs with {} as indirect object"),
    "compound:prt": ("particles of {}", "verbs with {} as particle"),
    "amod": ("adjectives that modify {}", "nouns that {} modifies"),
    "advmod": ("adverbs that modify {}", "words that {} modifies"),
    "compound": ("nouns that modify {}", "compounds that {} modifies"),
    "conj": ("{} and/or …", "{} and/or …"),
    "nmod:poss": ("possessors of {}", "{}'s …"),
    "xcomp": ("complements of {}", "verbs with {} as complement"),
    "ccomp": ("clauses after {}", "verbs that introduce {}"),
    "advcl": ("adverbial clauses of {}", "verbs with a clause of {}"),
    "acl": ("clauses that modify {}", "nouns with a clause of {}"),
    "acl:relcl": ("relative clauses of {}", "nouns with a relative clause of {}"),
    "nummod": ("numbers with {}", "nouns that {} counts"),
    "appos": ("appositions to {}", "nouns with {} in apposition"),
    "mark": ("words that introduce {}", "clauses that {} introduces"),
    "cc": ("conjunctions with {}", "words that {} joins"),
    "det": ("determiners of {}", "nouns that {} determines"),
    "aux": ("auxiliaries of {}", "verbs with {} as auxiliary"),
}


def heading(relation: str, node: str) -> str:
    """A relation's plain name, such as "objects of break"."""
    label = relation.removesuffix(INVERSE)
    pair = _HEADINGS.get(label, (f"{label} of {{}}", f"words with {{}} as {label}"))
    if label.startswith(PREPOSITION):
        word = label.removeprefix(PREPOSITION)
        return f"{node} {word} …" if label == relation else f"… {word} {node}"
    return pair[label != relation].replace("{}", node)
