"""Bringing in histories, playlists and weather tables."""
