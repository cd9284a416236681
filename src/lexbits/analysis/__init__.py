"""One module a question: count, score, and return a frame."""
