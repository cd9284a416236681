"""How often terms occur, and the entropy of that."""
