"""The weather guide's use cases."""
