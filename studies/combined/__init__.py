"""How well the guides work together, on real music."""
