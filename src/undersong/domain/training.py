"""What the activity paper's pipeline makes of one listener's playlists."""

from collections.abc import Mapping
from dataclasses import dataclass

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Column


@dataclass(frozen=True, slots=True, eq=False)
class Training:
    """Its archetypes are relative to the playlists, of which the liveliest may be quite calm.

    So they speak only of the activities in `groups` and the tracks in `tracks`. For any other,
    the shipped archetypes hold.
    """

    groups: Mapping[str, Archetype]
    """For each activity whose group has a forest."""
    tracks: tuple[str, ...]
    archetypes: Column
    """(tracks, 3): the forests' confidence in each, which sum to 1. A group with none has 0."""
