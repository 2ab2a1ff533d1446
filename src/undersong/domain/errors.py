"""Failures that a listener can understand. Any other exception is a bug."""


class UndersongError(Exception):
    """An expected failure. Its message is one sentence with the cause and the cure."""


class BadAudioError(UndersongError):
    """The file was read, and holds no usable audio. Reading it again would change nothing.

    The message is a clause that does not name the file, such as "the file is empty".
    """


class ReadError(UndersongError):
    """The file could not be read. That says nothing of its content, so it is tried again.

    The message is a clause that does not name the file, such as "permission denied".
    """


def cause(error: OSError) -> str:
    """The system's own words, as a clause."""
    return (error.strerror or str(error)).lower()
