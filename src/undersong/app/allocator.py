"""Having the C library keep freed memory, in a process that will soon end."""

# The largest block that glibc adapts to is 32 MiB, with its header.
_BLOCK = 2**25 - 2**16


def keep_freed_memory() -> None:
    """Spares each large array the cost of taking new pages from the system.

    Once it has freed a block, glibc serves smaller ones from its heap, and keeps twice that size
    spare: see M_MMAP_THRESHOLD in mallopt(3). The block is never touched, so it costs nothing.
    """
    bytes(_BLOCK)
