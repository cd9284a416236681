"""The saved index. docs/index-format.md describes the files."""
