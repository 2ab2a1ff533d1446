"""Finding music by hand: search, artists and albums, and the map."""
