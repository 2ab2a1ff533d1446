"""Noticing which folders have changed, so that a scan need look at no others."""
