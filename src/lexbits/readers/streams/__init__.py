"""What a reader is given: a decoded stream, the reading options, and a record of omissions."""
