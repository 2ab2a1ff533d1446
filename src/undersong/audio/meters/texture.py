"""The texture meter."""

from undersong.audio.spectra import Spectra
from undersong.audio.texture import TEXTURE
from undersong.domain.sound import Descriptor


class TextureMeter:
    def hear(self, spectra: Spectra) -> None:
        pass

    def report(self) -> Descriptor:
        return TEXTURE.pack()
