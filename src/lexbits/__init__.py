"""Measure words in bits."""
