"""The focus guide's use cases."""
