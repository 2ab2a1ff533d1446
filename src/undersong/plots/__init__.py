"""Pictures, for the command line and the player alike. Matplotlib is imported only to draw."""
