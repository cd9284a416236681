"""Text to token ids. This file stays empty so that worker processes load `rules` alone."""
