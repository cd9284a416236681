"""Counts to scores: each measure is a pure, vectorised function of a table."""
