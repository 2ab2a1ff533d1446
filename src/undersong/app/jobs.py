"""What a worker does with one file. The imports wait, so that only workers pay for them."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from undersong.connect import cue
from undersong.connect.text import BadTextError
from undersong.domain.errors import ReadError, cause
from undersong.domain.remote import AudioFile
from undersong.domain.sound import WHOLE_FILE, Descriptor, Span, Traits
from undersong.domain.tags import Tags
from undersong.names import one_line

if TYPE_CHECKING:
    from undersong.audio.fingerprint import Keys


@dataclass(frozen=True, slots=True)
class Label:
    opening: str
    parts: dict[Span, Tags]
    spoken: bool
    note: str | None = None
    """Why an image is left as one track."""


@dataclass(frozen=True, slots=True)
class Identity:
    tracks: list[str]


@dataclass(frozen=True, slots=True)
class Analysis:
    track: str
    descriptors: tuple[Descriptor, ...]
    traits: Traits
    keys: "Keys"
    """For finding its other encodings."""


@dataclass(frozen=True, slots=True)
class Heard:
    analyses: list[Analysis]
    """One a span."""
    label: Label | None
    """Replaces the file's label, if the audio has proved its cue sheet wrong."""


def read_label(file: AudioFile, sheets: cue.Sheets | None) -> Label:
    """The file's tags, for each track of its cue sheet. With None for `sheets`, it stays whole."""
    from undersong.audio.probe import probe

    found, parts, note = probe(file), {}, None
    try:
        if sheets is not None:
            # A server lists no sheets, so only one inside the file counts.
            parts = cue.parts_of(Path(str(file)), found.tags, sheets, found.cue_sheet)
    except BadTextError as error:
        note = one_line(str(error))
    except OSError as error:
        raise ReadError(f"{cause(error)}, for a cue sheet beside it") from error
    return Label(found.opening, parts or {WHOLE_FILE: found.tags}, found.spoken, note)


def identify(file: AudioFile, spans: list[Span]) -> Identity:
    from undersong.audio.probe import identify

    return Identity(identify(file, spans))


def analyse(file: AudioFile, spans: list[Span]) -> Heard:
    from undersong.audio.describe import describe_spans
    from undersong.audio.fingerprint import keys
    from undersong.audio.traits import derive

    described, label = describe_spans(file, spans), None
    if len(described) < len(spans):
        note = "its cue sheet has a track that starts after the audio ends"
        label = replace(read_label(file, None), note=note)
        described = describe_spans(file, [WHOLE_FILE])
    found = ((d.id, d.descriptors) for d in described)
    return Heard([Analysis(track, x, derive(x), keys(x)) for track, x in found], label)


def examine(file: AudioFile, sheets: cue.Sheets | None = None) -> tuple[Label, list[Analysis]]:
    """All that a scan would learn of the file."""
    label = read_label(file, sheets)
    heard = analyse(file, list(label.parts))
    return heard.label or label, heard.analyses


def transcode(file: AudioFile, target: Path, span: Span) -> OSError | None:
    """Gives back the error in writing the target, if any, since that is not the file's fault."""
    from undersong.audio.transcode import transcode

    return _fault_in_writing(target, lambda: transcode(file, target, span))


def export(file: AudioFile, target: Path, span: Span, tags: Tags) -> OSError | None:
    """Like `transcode`, but for a device, in the format that the target's ending says."""
    from undersong.audio.transcode import export

    return _fault_in_writing(target, lambda: export(file, target, span, tags))


def _fault_in_writing(target: Path, write: Callable[[], None]) -> OSError | None:
    try:
        write()
    except OSError as error:
        return OSError(error.errno, error.strerror, str(target))
    finally:
        # PyAV's resamplers lie in cycles, which weigh megabytes and count as a few objects.
        gc.collect()
    return None
