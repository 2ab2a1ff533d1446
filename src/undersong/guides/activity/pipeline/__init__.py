"""The activity paper's method (its sections 5 to 7), for any music that is labelled by activity.

`songs` gathers the music, `grouping` clusters it, `forests` classifies it, and `method` runs all
three. Only the last three import scikit-learn, so that a report can do without it.
"""
