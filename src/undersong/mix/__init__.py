"""Joins the guides into one choice, and runs the session. No I/O."""
