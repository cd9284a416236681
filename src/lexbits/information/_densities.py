"""Continuous distributions that are known, as SciPy's are: by quadrature or by sampling."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from lexbits._errors import InputError
from lexbits._options import whole_number
from lexbits.information._inputs import nats_per_unit

# The integrals run over the logarithm of the tail's probability, down to e⁻²³⁰, about 1e-100.
_DEPTHS = (math.log(2), 1, 2, 4, 8, 16, 32, 64, 128, 230)
_UNDERFLOW_FROM = 30


class Estimate(NamedTuple):
    """A value that was found by sampling, with its standard error."""

    value: float
    standard_error: float


def differential_entropy(p: Any, *, base: float = 2) -> float:
    """−∫ p log p for a SciPy distribution of one variable, by quadrature. It may be negative.

    >>> from scipy import stats
    >>> round(differential_entropy(stats.uniform(0, 8)), 9)
    3.0
    """
    unit = nats_per_unit(base)
    _support(p, "p")
    return _mean(p, lambda x: -p.logpdf(x)) / unit


def differential_kl(p: Any, q: Any, *, base: float = 2) -> float:
    """∫ p log(p/q) for two SciPy distributions of one variable, by quadrature.

    It is infinite if p reaches beyond q's support, or if its tails are too heavy for q's.

    >>> from scipy import stats
    >>> round(differential_kl(stats.uniform(0, 1), stats.uniform(0, 4)), 9)
    2.0
    """
    unit = nats_per_unit(base)
    (low, high), (floor, ceiling) = _support(p, "p"), _support(q, "q")
    if low < floor or high > ceiling:
        return math.inf
    return max(_mean(p, lambda x: p.logpdf(x) - q.logpdf(x)), 0.0) / unit


def monte_carlo_kl(
    p: Any, q: Any, samples: int = 100_000, *, seed: int = 0, base: float = 2
) -> Estimate:
    """The mean of log p(x) − log q(x) over draws from p. Being an estimate, it may be negative.

    p and q are SciPy distributions: continuous or discrete, of one variable or several.

    >>> from scipy import stats
    >>> monte_carlo_kl(stats.uniform(0, 1), stats.uniform(0, 4), 16)
    Estimate(value=2.0, standard_error=0.0)
    """
    unit, size = nats_per_unit(base), whole_number("samples", samples, 2)
    random = np.random.default_rng(whole_number("seed", seed, 0))
    density = "logpdf" if hasattr(p, "logpdf") and not _is_discrete(p) else "logpmf"
    try:
        draws = (
            p.rvs(size=size, random_state=random)
            if hasattr(p, "rvs")
            else p.sample(size, rng=random)
        )
        logs = (getattr(p, density)(draws) - getattr(q, density)(draws)) / unit
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(
            f"p and q must be SciPy distributions of one kind, such as stats.norm(0, 1): {error}."
        ) from error
    if np.isnan(logs).any() or np.shape(logs) != (size,):
        raise InputError("p and q do not give one density for each draw. Check their parameters.")
    if np.isinf(logs).any():
        return Estimate(math.inf, math.inf)
    return Estimate(float(logs.mean()), float(logs.std(ddof=1)) / math.sqrt(size))


def _is_discrete(distribution: Any) -> bool:
    """SciPy's newer distributions have both a density and a mass, whichever kind they are."""
    return any("Discrete" in kind.__name__ for kind in type(distribution).__mro__)


def _support(distribution: Any, name: str) -> tuple[float, float]:
    try:
        if not hasattr(distribution, "logpdf") or _is_discrete(distribution):
            raise TypeError("it has no density")
        low, high = map(float, distribution.support())
    except (AttributeError, TypeError) as error:
        raise InputError(
            f"{name} must be a continuous SciPy distribution of one variable, such as "
            f"stats.norm(0, 1): {error}. For samples, use knn_entropy or knn_kl."
        ) from error
    if not low < high:
        raise InputError(f"{name} has no support. Check its parameters.")
    return low, high


@np.errstate(all="ignore")
def _mean(p: Any, function: Callable[[float], float]) -> float:
    """A function's mean under p. Taken over p's quantiles, it holds at any location and scale."""
    from scipy.integrate import quad

    low, high = p.support()

    def integrand(depth: float, quantile: Callable[[float], float]) -> float:
        tail = math.exp(-depth)
        x = quantile(tail)
        value = float(function(x)) if low < x < high else 0.0
        # Far out, a density may underflow where it is not truly 0.
        return value * tail if math.isfinite(value) or depth < _UNDERFLOW_FROM else 0.0

    total = 0.0
    for quantile in (p.ppf, p.isf) if hasattr(p, "ppf") else (p.icdf, p.iccdf):
        far, farthest = (
            integrand(depth, quantile) for depth in (_DEPTHS[-1] / 3, _DEPTHS[-1] / 1.5)
        )
        if farthest > max(0.999 * far, 1e-9):
            return math.inf
        ends, points = (_DEPTHS[0], _DEPTHS[-1]), _DEPTHS[1:-1]
        total += quad(
            integrand, *ends, (quantile,), 1, points=points, epsabs=1e-13, epsrel=1e-11, limit=200
        )[0]
    return total if math.isfinite(total) else math.inf
