"""Entropy and divergences against SciPy's, and the bias of the entropy estimators."""

import numpy as np
from scipy import sparse, stats
from scipy.spatial.distance import jensenshannon

from benchmarks.timing import at_least, hardware, in_turns, print_table, print_targets, row
from lexbits import information

_VALUES = 10**7
_TYPES, _SAMPLES = 100_000, 30
_ESTIMATORS = ("plugin", "miller_madow", "chao_shen", "chao_wang_jost")


def _speed() -> None:
    random = np.random.default_rng(0)
    p, q = random.random((2, _VALUES))
    pairs = {
        "entropy": (lambda: information.entropy(p), lambda: stats.entropy(p, base=2)),
        "KL": (lambda: information.kl_divergence(p, q), lambda: stats.entropy(p, q, base=2)),
        "Jensen–Shannon": (lambda: information.js_divergence(p, q), lambda: jensenshannon(p, q, 2)),
    }
    rows = []
    for name, (ours, theirs) in pairs.items():
        seconds = in_turns({"ours": ours, "theirs": theirs}, 5)
        ratio = seconds["theirs"] / seconds["ours"]
        rows.append(at_least(f"{name} of 10⁷ values, against SciPy", ratio, 1, "×"))
    print_targets(rows)
    table = sparse.random_array((10**6, 10**6), density=1e-6, rng=random)
    (seconds_taken,) = in_turns({"": lambda: information.mutual_information(table)}, 3).values()
    print(f"Mutual information of 10¹² cells, 10⁶ of them filled: {seconds_taken:.2f} s\n")


def _bias() -> None:
    random, rows = np.random.default_rng(0), []
    for exponent in (1.0, 1.2):
        shares = np.arange(1, _TYPES + 1) ** -exponent
        shares /= shares.sum()
        truth = stats.entropy(shares, base=2)
        for size in (10**3, 10**4, 10**5, 10**6):
            samples = random.multinomial(size, shares, _SAMPLES)
            errors = (information.entropy(samples, estimator=e).mean() - truth for e in _ESTIMATORS)
            cells = (f"{error:+.2f}" for error in errors)
            rows.append(row(f"{exponent:g}", f"{truth:.2f}", f"{size:,}", *cells))
    print_table(["exponent", "true bits", "words", *(f"`{name}`" for name in _ESTIMATORS)], rows)


if __name__ == "__main__":
    print(hardware(), end="\n\n")
    _speed()
    _bias()
