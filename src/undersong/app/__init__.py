"""Use cases: each joins I/O to the decisions made further down."""
