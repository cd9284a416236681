"""The sentences of `explain`, one for each step from counts to scores."""

import math
from collections.abc import Iterator

from lexbits.measures.association import ASSOCIATION
from lexbits.measures.pairs import Pairs

Step = tuple[str, float, str, str]

_FEW = 5
_LEVEL = 0.05


def steps(pair: Pairs, first: str, second: str, noun: str) -> Iterator[Step]:
    """The quantity, value, unit and meaning of each step; ``noun`` is what the total counts."""
    story = _Story(pair, first, second, noun)
    yield from story.table()
    yield from story.surprisals()
    yield from story.test()


def _number(value: float) -> str:
    if value == round(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.3g}" if abs(value) < 1 else f"{value:.2f}"


def _times(count: float) -> str:
    return "once" if count == 1 else f"{_number(count)} times"


def _rate(count: float, total: float) -> str:
    if count <= 0 or count >= total:
        return "never" if count <= 0 else "every time"
    if count > 0.9 * total:
        return f"{_number(count)} times in {_number(total)}"
    if count > 0.1 * total:
        return f"{count / total:.0%} of the time"
    return f"once in {total / count:,.0f} times"


class _Story:
    def __init__(self, pair: Pairs, first: str, second: str, noun: str) -> None:
        self.pair, self.first, self.second, self.noun = pair, first, second, noun
        self.count, self.count1, self.count2, self.total = (
            float(column[0]) for column in (pair.count, pair.count1, pair.count2, pair.total)
        )

    def score(self, name: str, pair: Pairs | None = None) -> float:
        return float(ASSOCIATION.select(name)[0](pair or self.pair)[0])

    def alone(self, count: float) -> float:
        """A word's own surprisal is its conditional one, given any word at all."""
        return self.score("surprisal_forward", Pairs(count, self.total, count, self.total, 1))

    def table(self) -> Iterator[Step]:
        first, second, noun = self.first, self.second, self.noun
        met = f"is followed by {second} {_times(self.count)}"
        met = met if self.count else f"is never followed by {second}"
        yield "count", self.count, noun, f"{_opening(first)} {met}."
        for name, word, place in (("count1", first, "first"), ("count2", second, "second")):
            count = getattr(self, name)
            where = f"{word} comes {place} in" if noun == "pairs" else f"{word} makes up"
            yield name, count, noun, f"{_opening(where)} {_number(count)} of the {noun}."
        yield "total", self.total, noun, f"The sample holds {_number(self.total)} {noun} in all."
        expected = float(self.pair.expected[0])
        meaning = f"If they were independent, they would meet {_times(expected)} on average."
        yield "expected", expected, noun, meaning

    def surprisals(self) -> Iterator[Step]:
        first, second, count = self.first, self.second, self.count
        for name, word, own in (
            ("surprisal1", first, self.count1),
            ("surprisal2", second, self.count2),
        ):
            meaning = f"With no context, {word} comes {_rate(own, self.total)}."
            if not own:
                meaning = (
                    f"{_opening(word)} never comes in that place, so its surprisal is infinite."
                )
            yield name, self.alone(own), "bits", meaning
        for name, side, known, word, given in (
            ("surprisal_forward", "After", first, second, self.count1),
            ("surprisal_backward", "Before", second, first, self.count2),
        ):
            left = ": no surprise is left" if count >= given else "" if count else " in this sample"
            meaning = f"{side} {known}, {word} comes {_rate(count, given)}{left}."
            if not given:
                meaning = f"{_opening(known)} never comes in that place, so this is undefined."
            yield name, self.score(name), "bits", meaning
        yield "pmi", self.score("pmi"), "bits", self.drop()

    def drop(self) -> str:
        pmi = self.score("pmi")
        if math.isnan(pmi):
            return "One word never comes in its place, so there is no drop to measure."
        if not self.count:
            return "The pair never occurs, so PMI is minus infinity: a larger sample may hold it."
        if not pmi:
            return (
                "Neither word changes the other's surprisal: they meet just as often as expected."
            )
        forward = (
            f"{_number(self.alone(self.count2))} to {_number(self.score('surprisal_forward'))}"
        )
        backward = (
            f"{_number(self.alone(self.count1))} to {_number(self.score('surprisal_backward'))}"
        )
        effect = "lowers" if pmi > 0 else "raises"
        doubt = f", but a count of {_number(self.count)} is too small to trust" * (
            self.count < _FEW
        )
        return (
            f"Each word {effect} the other's surprisal by the same {_number(abs(pmi))} bits, "
            f"{self.second} from {forward} and {self.first} from {backward}{doubt}."
        )

    def test(self) -> Iterator[Step]:
        first, second, count = self.first, self.second, self.count
        anywhere = f"Hypothesis 1, independence: {second} has this one rate, after {first} or not."
        yield "rate", self.count2 / self.total, "none", anywhere
        for name, hits, trials, where in (
            ("rate_after", count, self.count1, f"Hypothesis 2, dependence: after {first},"),
            ("rate_elsewhere", self.count2 - count, self.total - self.count1, "After other words,"),
        ):
            if 0 <= hits <= trials > 0:
                yield name, hits / trials, "none", f"{where} {second} has this rate of its own."
            else:
                yield name, math.nan, "none", f"{where} these counts give no rate for {second}."
        llr = self.score("llr")
        if math.isnan(llr):
            yield "llr", llr, "G²", "These counts make no 2×2 table, so there is no test."
            yield "p", llr, "none", "With no test, there is no p-value."
            return
        sign = "; the minus sign says that the pair is rarer than expected" * (llr < 0)
        better = (
            f"The counts are e^{_number(abs(llr) / 2)} times as likely under hypothesis 2 as under "
            f"hypothesis 1, and this is twice that exponent{sign}."
        )
        yield "llr", llr, "G²", better if llr else "Both hypotheses fit the counts equally well."
        p = math.erfc(math.sqrt(abs(llr) / 2))
        yield "p", p, "none", self.verdict(p)

    def verdict(self, p: float) -> str:
        if p > _LEVEL:
            verdict = "Independent words often give so large a ratio, so this could be chance"
        else:
            size = "" if p else " (p is below 1e-300)"
            verdict = f"Independent words rarely give so large a ratio{size}"
        least = min(self.count1, self.total - self.count1) * min(
            self.count2, self.total - self.count2
        )
        if self.count < _FEW and least / self.total < _FEW:
            return (
                f"{verdict}; with so few occurrences p is rough, and the measure fisher is exact."
            )
        return (
            f"{verdict}; with expected counts so small, p is rough."
            if least < self.total
            else f"{verdict}."
        )


def _opening(text: str) -> str:
    return text[:1].upper() + text[1:]
