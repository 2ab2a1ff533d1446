"""What a worker does with one file. The imports wait, so that only workers pay for them."""

from dataclasses import dataclass
from pathlib import Path

from undersong.domain.sound import Descriptor, Traits
from undersong.domain.tags import Tags


@dataclass(frozen=True, slots=True)
class Label:
    tags: Tags
    opening: str


@dataclass(frozen=True, slots=True)
class Identity:
    track: str


@dataclass(frozen=True, slots=True)
class Analysis:
    track: str
    descriptors: tuple[Descriptor, ...]
    traits: Traits


def read_label(path: Path) -> Label:
    from undersong.audio.probe import probe

    found = probe(path)
    return Label(found.tags, found.opening)


def identify(path: Path) -> Identity:
    from undersong.audio.probe import identify

    return Identity(identify(path)[0])


def analyse(path: Path) -> Analysis:
    from undersong.audio.describe import describe
    from undersong.audio.traits import derive

    description = describe(path)
    return Analysis(description.id, description.descriptors, derive(description.descriptors))


def examine(path: Path) -> tuple[Label, Analysis]:
    """All that a scan would learn of the file."""
    return read_label(path), analyse(path)


def transcode(path: Path, target: Path) -> OSError | None:
    """Gives back the error in writing the target, if any, since that is not the file's fault."""
    from undersong.audio.transcode import transcode

    try:
        transcode(path, target)
    except OSError as error:
        return OSError(error.errno, error.strerror, str(target))
    return None
