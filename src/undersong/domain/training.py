"""What the activity paper's pipeline makes of one listener's playlists."""

from collections.abc import Mapping
from dataclasses import dataclass

from undersong.domain.archetype import Archetype
from undersong.domain.catalog import Column


@dataclass(frozen=True, slots=True, eq=False)
class Training:
    groups: Mapping[str, Archetype]
    """For each activity that had a playlist."""
    tracks: tuple[str, ...]
    archetypes: Column
    """(tracks, 3): the forests' confidence in each."""
