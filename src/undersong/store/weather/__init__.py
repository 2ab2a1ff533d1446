"""The listener's places and tables, which are in the journal, and the cache of what is fetched."""
