"""Each measure as a textbook writes it, in high precision."""

import math

import mpmath as mp
import numpy as np

DIGITS = 80


@mp.workdps(DIGITS)
def scores(count, count1, count2, total):
    """Every measure with a closed form, for a table with 0 < O and both marginals below N."""
    o, f1, f2, n = map(mp.mpf, (count, count1, count2, total))
    e = f1 * f2 / n
    a, b, c, d = cells = o, f1 - o, f2 - o, n - f1 - f2 + o
    chances = [row * column / n for row in (f1, n - f1) for column in (f2, n - f2)]
    both = list(zip(cells, chances, strict=True))
    g2 = 2 * sum(x * mp.log(x / y) for x, y in both if x)
    pmi = mp.log(o / e, 2)
    values = {
        "pmi": pmi,
        "salience": pmi * mp.log(o + 1, 2),
        "npmi": pmi / -mp.log(o / n, 2),
        "local_mi": o * pmi,
        "mi3": mp.log(o**3 / e, 2),
        "mutual_information": g2 / (2 * n * mp.log(2)),
        "surprisal_forward": -mp.log(o / f1, 2),
        "surprisal_backward": -mp.log(o / f2, 2),
        "delta_p_forward": o / f1 - c / (n - f1),
        "delta_p_backward": o / f2 - b / (n - f2),
        "llr": mp.sign(o - e) * g2,
        "t_score": (o - e) / mp.sqrt(o),
        "z_score": (o - e) / mp.sqrt(e),
        "chi2": mp.sign(o - e) * sum((x - y) ** 2 / y for x, y in both),
        "dice": 2 * o / (f1 + f2),
        "log_dice": 14 + mp.log(2 * o / (f1 + f2), 2),
        "log_odds": mp.log((a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5)), 2),
    }
    return {name: float(mp.chop(value, 1e-70)) for name, value in values.items()}


@mp.workdps(DIGITS)
def fisher(count, count1, count2, total):
    """−log₁₀ P(X ≥ count), from whichever tail is the smaller."""
    if count <= max(0, count1 + count2 - total):
        return 0.0
    if (count - 0.5) * total > count1 * count2:
        return float(-mp.log10(_upper_tail(count, count1, count2, total)))
    lower = _upper_tail(count1 - count + 1, count1, total - count2, total)
    return float(-mp.log1p(-lower) / mp.log(10))


def _upper_tail(o, f1, f2, n):
    first = mp.binomial(f1, o) * mp.binomial(n - f1, f2 - o) / mp.binomial(n, f2)
    deviation = math.sqrt(f1 * f2 * (n - f1) * (n - f2) / n**3)
    k = np.arange(o, min(f1, f2, o + int(10 * deviation) + 100), dtype=float)
    steps = (f1 - k) * (f2 - k) / ((k + 1) * (n - f1 - f2 + k + 1))
    return first * (1 + float(np.cumprod(steps).sum()))


@mp.workdps(30)
def poisson_bound(count, tail, side):
    """The lower (side −1) or upper (side 1) bound, by Newton's method on the gamma integral."""
    shape = mp.mpf(count + (side > 0))
    spread, log_gamma = mp.sqrt(shape), mp.loggamma(shape)

    def density(log_mean):
        return mp.exp(shape * log_mean - mp.exp(log_mean) - log_gamma)

    at = mp.log(shape) + side / spread
    while True:
        mass = abs(mp.quad(density, [at + side * k / spread for k in (0, 0.5, 2, 8, 64)]))
        step = side * mp.log(mass / tail) * mass / density(at)
        at += step
        if abs(step) * spread < 1e-8:
            return mp.exp(at)
