"""Queries to patterns, patterns to hits, and what can be done with hits."""
