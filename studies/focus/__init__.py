"""The focus paper's experiments, with simulated listeners."""
