"""A corpus: its vocabulary, its shards of ids and its documents; saving and opening it."""
