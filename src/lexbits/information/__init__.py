"""Entropy and divergences of arrays."""
