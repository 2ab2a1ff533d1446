"""The measurements of the texture family, one module for each kind of spectrum.

Each takes a stack of whole blocks, none of them silent, and gives its fields with one row a
block. None depends on the level, and a track's figure is the mean of the rows, so that none
depends on its length either.
"""
