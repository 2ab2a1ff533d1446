"""Which files count as music."""

SUFFIXES: frozenset[str] = frozenset({
    ".aac", ".aif", ".aifc", ".aiff", ".ape", ".caf", ".dff", ".dsf", ".flac", ".m4a", ".m4b",
    ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".spx", ".tak", ".tta", ".w64",
    ".wav", ".wma", ".wv",
})  # fmt: skip
"""What a scan picks up. The content, not the suffix, decides how a file is then read."""

DEMUXERS: frozenset[str] = frozenset({
    "aac", "aiff", "ape", "asf", "caf", "dsf", "flac", "iff", "matroska", "mov", "mp3", "mpc",
    "mpc8", "ogg", "tak", "tta", "w64", "wav", "wv",
})  # fmt: skip
"""FFmpeg's names for those containers. Its others include lists that open further files."""
