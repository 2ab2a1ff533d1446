"""Your activities, training on your playlists, and the activity report."""

COMMANDS = ()
