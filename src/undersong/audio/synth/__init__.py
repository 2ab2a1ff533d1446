"""A small synthesizer: the demo library, and music of known tempo, key and choruses for tests."""

from undersong.audio.synth.demo import DEMO
from undersong.audio.synth.files import write, write_piece
from undersong.audio.synth.mixdown import Rendering, render
from undersong.audio.synth.piece import Piece

__all__ = ["DEMO", "Piece", "Rendering", "render", "write", "write_piece"]
