"""The commands, in the order of the help."""

from lexbits.cli.commands import bits, frequency, indexes, keywords, phrases, reports, words

TASKS = {
    "Start with these": (
        "explore",
        "collocations",
        "collocates",
        "concordance",
        "keywords",
        "frequencies",
    ),
    "Patterns and grammar": ("breakdown", "frames", "sketch", "contrast", "related"),
    "Groups and documents": ("compare", "trends", "documents"),
    "Scores and bits": ("explain", "score", "entropy"),
    "Corpora and files": ("index", "info", "phrases", "report"),
}

_ORDER = [name for names in TASKS.values() for name in names]
_MODULES = (bits, frequency, indexes, keywords, phrases, reports, words)
COMMANDS = sorted(
    (c for module in _MODULES for c in module.COMMANDS), key=lambda c: _ORDER.index(c.name)
)
