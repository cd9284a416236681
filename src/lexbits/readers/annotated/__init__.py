"""Formats that give their own tokens, with lemmas, tags and relations."""
