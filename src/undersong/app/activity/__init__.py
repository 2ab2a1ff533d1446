"""The activity guide's use cases."""
