"""Formats with a document a row, and their columns."""
