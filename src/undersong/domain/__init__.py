"""Frozen values, the Guide protocol and errors: the words that every package shares."""
