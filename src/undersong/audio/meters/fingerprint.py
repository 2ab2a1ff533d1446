"""The fingerprint meter."""

from undersong.audio.fingerprint import FINGERPRINT
from undersong.audio.spectra import Spectra
from undersong.domain.sound import Descriptor


class FingerprintMeter:
    def hear(self, spectra: Spectra) -> None:
        pass

    def report(self) -> Descriptor:
        return FINGERPRINT.pack()
