"""Whether a difference is more than chance: tests, permutations and adjustment."""
