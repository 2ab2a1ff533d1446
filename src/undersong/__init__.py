"""Undersong plays your own music to suit your situation."""
