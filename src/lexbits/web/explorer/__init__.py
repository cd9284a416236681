"""The explorer: a server over the engine, with no analysis of its own."""
