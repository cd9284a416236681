"""Results as terminal tables and as files."""
