"""`Library.weather`."""

from datetime import date

from undersong.app.front.arguments import checked
from undersong.app.library import Library
from undersong.app.weather import places, supply
from undersong.app.weather.outlook import Outlook, outlook
from undersong.domain.clock import local_time
from undersong.domain.place import Place, Stay


@checked
class Weather:
    """Where the listener is, and the weather there. Only `search` and `today` go online."""

    def __init__(self, library: Library) -> None:
        self._database, self._profile = library.database, library.profile

    def search(self, words: str) -> list[Place]:
        """The places that a town's name or "latitude,longitude" can mean, likeliest first."""
        return places.search(self._database, words, local_time())

    def stay(self, place: Place, first: date = date.min, last: date = date.max) -> None:
        """Say that the listener lives there, or was there between these days."""
        places.add(self._database, self._profile, Stay(place, first, last), local_time())

    def stays(self) -> list[Stay]:
        return places.stays(self._database, self._profile)

    def forget(self, name: str | None = None) -> None:
        """The stays at this place, or all."""
        places.forget(self._database, self._profile, name)

    def today(self) -> Outlook:
        now = local_time()
        supply.refresh(self._database, self._profile, now, past=False)
        return outlook(self._database, self._profile, now)
