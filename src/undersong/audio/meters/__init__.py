"""One module for each descriptor family.

A meter `hear`s a track block by block, keeping only a few numbers a second, and then `report`s
its family's descriptor.
"""
