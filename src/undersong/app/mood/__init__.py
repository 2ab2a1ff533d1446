"""The mood guide's use cases."""
