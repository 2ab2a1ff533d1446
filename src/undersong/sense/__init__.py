"""Keyboard, mouse, window and web activity, as anonymous events. One module a source."""
