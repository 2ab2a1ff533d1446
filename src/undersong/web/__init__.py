"""The HTTP API, and the player that it serves."""
