"""Words in a grammatical relation, as slots."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lexbits.corpus.contents import Contents
from lexbits.corpus.relations import Relations
from lexbits.counting.slots import Counts, Found, Task
from lexbits.runtime.runner import Runner
from lexbits.runtime.store import Stored
from lexbits.search.arcs import TOKENS_A_HIT, arcs_of, sentence_runs
from lexbits.search.hits import Hits, Run


@dataclass(frozen=True)
class ArcSlots:
    """Each arc in some relations as a slot of three: a node, the relation, and the other word."""

    runner: Runner
    relations: Relations
    wanted: Stored
    nodes: Stored
    others: Stored
    """Like ``nodes``, the word of each type at that end; negative if it is left out."""
    size: int = 3

    def tasks(self, contents: Contents, most: int) -> list[Task]:
        find = partial(_find, self.relations, self.wanted, self.nodes, self.others)
        return [
            partial(find, run) for run in sentence_runs(contents, self.runner, max(most // 2, 1))
        ]


@dataclass(frozen=True)
class NodeArcs:
    """The words in some relations to a node's hits, as slots of one: a word in a relation."""

    hits: Hits
    find: "ArcKeys"
    known: Stored
    """Every key that occurs, in order. A slot holds its key's place here."""
    size: int = 1

    def tasks(self, contents: Contents, most: int) -> list[Task]:
        runs = self.hits.pieces(most // TOKENS_A_HIT)
        return [partial(_numbered, self.find, self.known, run) for run in runs]


@dataclass(frozen=True)
class ArcKeys:
    """Gives each arc of some hits as a key, its word above its relation; and its document."""

    relations: Relations
    wanted: Stored
    codes: Stored

    def __call__(self, run: Run) -> Counts:
        matches = run.load()
        owners, arcs = arcs_of(self.relations, self.wanted, matches)
        words = self.codes.load()[matches.block.types_at(arcs.others)].astype(np.int64)
        documents = matches.documents(matches.starts)[owners]
        return np.stack([words << 32 | arcs.relations, documents]).compress(words >= 0, axis=1)


def _numbered(find: ArcKeys, known: Stored, run: Run) -> Found:
    keys, documents = find(run)
    columns = np.searchsorted(known.load(), keys), documents - run.first_document
    return Found.untallied(np.column_stack(columns).astype(np.uint32), run.first_document)


def _find(relations: Relations, wanted: Stored, nodes: Stored, others: Stored, run: Run) -> Found:
    ranges = run.load()
    block = ranges.block
    arcs = relations.arcs(block, ranges.sentences, ranges.starts, ranges.stops)
    chosen = np.flatnonzero(wanted.load()[arcs.relations])
    positions = arcs.nodes[chosen]
    first, second = (
        nodes.load()[block.types_at(positions)],
        others.load()[block.types_at(arcs.others[chosen])],
    )
    columns = (
        first,
        arcs.relations[chosen],
        second,
        ranges.documents(positions) - run.first_document,
    )
    rows = np.stack(columns, axis=1, dtype=np.uint32, casting="unsafe")[
        (first >= 0) & (second >= 0)
    ]
    return Found.untallied(rows, run.first_document)
