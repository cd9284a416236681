"""Formats whose file is running text, and cutting long texts into pieces."""
