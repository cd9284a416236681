"""Exact counts: a function of one span of a shard, and a merge."""
