"""Making shards: from text, from other shards by a split, or from two corpora."""
