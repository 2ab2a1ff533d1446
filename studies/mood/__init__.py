"""Mood journeys, on SiTunes, on labelled clips and with simulated listeners."""
