"""What tells groups of documents apart."""
