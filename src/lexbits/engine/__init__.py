"""Opening a source, and keeping it ready between calls."""
