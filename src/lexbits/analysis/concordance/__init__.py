"""The matches of a query, as lines."""
