"""The activity paper's three kinds of music."""

from enum import StrEnum


class Archetype(StrEnum):
    """In the order of the columns of every array of archetypes."""

    CALM = "calm"
    VIBRANT = "vibrant"
    INTENSE = "intense"
