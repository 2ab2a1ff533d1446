"""The activity paper's experiments, and the fit and measures of the activities' profiles."""
