"""The SQLite file: folders, their files, analyses and the journal."""
