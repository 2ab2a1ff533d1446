"""The system's own count of the time since the last input of any sort."""

import ctypes
import sys
from collections.abc import Generator
from contextlib import closing

from undersong.domain.concentration import Aspect, Kind, Operation
from undersong.sense.source import Report, Reports, SourceError, on_wayland, x_display

Seconds = Generator[float, None, None]


class Idle:
    name = "idle time"
    every_s = 2.0

    def watch(self) -> Reports:
        with closing(_seconds()) as seconds:
            for idle_s in seconds:
                yield Report(Aspect.PRESENCE, [Operation(Kind.PRESENT, age_s=idle_s)])


if sys.platform == "darwin":
    _HID_SYSTEM_STATE, _ANY_INPUT = 1, 0xFFFFFFFF

    def _seconds() -> Seconds:
        graphics = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
        since = graphics.CGEventSourceSecondsSinceLastEventType
        since.argtypes, since.restype = (ctypes.c_int32, ctypes.c_uint32), ctypes.c_double
        while True:
            yield since(_HID_SYSTEM_STATE, _ANY_INPUT)

elif sys.platform == "win32":

    def _seconds() -> Seconds:
        last = (ctypes.c_uint32 * 2)(8, 0)  # LASTINPUTINFO: its own size, and a tick.
        while ctypes.windll.user32.GetLastInputInfo(last):
            # Ticks are milliseconds, and wrap round after 49 days.
            yield (ctypes.windll.kernel32.GetTickCount() - last[1]) % 2**32 / 1000
        raise SourceError("Windows does not give the idle time; run ActivityWatch instead.")

else:

    def _seconds() -> Seconds:
        return _from_gnome() if on_wayland() else _from_x()

    def _from_x() -> Seconds:
        with x_display() as display:
            if not display.has_extension("MIT-SCREEN-SAVER"):
                raise SourceError("This X server keeps no idle time; run ActivityWatch instead.")
            while True:
                yield display.screen().root.screensaver_query_info().idle / 1000

    def _from_gnome() -> Seconds:
        from jeepney import DBusAddress, DBusErrorResponse, new_method_call
        from jeepney.io.blocking import open_dbus_connection
        from jeepney.wrappers import unwrap_msg

        name = "org.gnome.Mutter.IdleMonitor"
        monitor = DBusAddress("/org/gnome/Mutter/IdleMonitor/Core", name, name)
        try:
            with open_dbus_connection() as bus:
                while True:
                    call = new_method_call(monitor, "GetIdletime")
                    yield unwrap_msg(bus.send_and_get_reply(call, timeout=2))[0] / 1000
        except (DBusErrorResponse, KeyError, OSError) as error:
            raise SourceError(
                "On Wayland only GNOME gives the idle time; run ActivityWatch with a watcher made "
                "for Wayland, such as awatcher."
            ) from error
