"""Exact counts: tasks that each find some slots, and a merge."""
