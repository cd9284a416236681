"""Phrases for pipelines: learning them, keeping them, and joining them in text."""
