"""Estimating concentration from anonymous operations (sections 3.4, 4.2 and 7)."""
