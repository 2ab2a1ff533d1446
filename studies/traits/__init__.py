"""Fitting and measuring the models behind the traits. `fit` and `measure` are the commands."""
