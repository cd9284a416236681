"""Questions about whole documents and sources."""
