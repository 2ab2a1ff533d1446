"""The shipped models, and the features that they take."""
