"""From frames to the blocks and spectra that all meters share."""
