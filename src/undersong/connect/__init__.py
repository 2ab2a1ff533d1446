"""One module for each outside format or service."""
