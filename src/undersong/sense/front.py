"""The name of the application in front. No window's title is ever asked for."""

import ctypes
import sys
from collections.abc import Generator
from contextlib import closing
from pathlib import PureWindowsPath

from undersong.domain.concentration import Aspect, Kind, Operation
from undersong.sense.source import Report, Reports, require_desktop, x_display

Names = Generator[str, None, None]
"""The application in front each time it is asked, or "" if there is none."""


class Front:
    name = "application in front"
    every_s = 1.0

    def watch(self) -> Reports:
        with closing(_names()) as names:
            for name in names:
                yield Report(Aspect.WINDOWS, [Operation(Kind.SWITCH, name)] if name else [])


if sys.platform == "darwin":

    def _names() -> Names:
        require_desktop("Quartz")
        import objc
        import Quartz

        # NSWorkspace's answer goes stale in a program with no run loop. This list does not.
        shown = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements
        while True:
            with objc.autorelease_pool():
                windows = Quartz.CGWindowListCopyWindowInfo(shown, Quartz.kCGNullWindowID) or ()
                ordinary = (window for window in windows if window.get("kCGWindowLayer") == 0)
                name = next((str(window.get("kCGWindowOwnerName", "")) for window in ordinary), "")
            yield name

elif sys.platform == "win32":
    from ctypes import wintypes

    _QUERY_LIMITED_INFORMATION = 0x1000

    def _names() -> Names:
        user, kernel = ctypes.WinDLL("user32"), ctypes.WinDLL("kernel32")
        user.GetForegroundWindow.restype = kernel.OpenProcess.restype = wintypes.HANDLE
        while True:
            owner, path = wintypes.DWORD(), ctypes.create_unicode_buffer(1024)
            window = wintypes.HWND(user.GetForegroundWindow())
            user.GetWindowThreadProcessId(window, ctypes.byref(owner))
            if opened := kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, owner):
                process, size = wintypes.HANDLE(opened), wintypes.DWORD(len(path))
                kernel.QueryFullProcessImageNameW(process, 0, path, ctypes.byref(size))
                kernel.CloseHandle(process)
            yield PureWindowsPath(path.value).stem

else:

    def _names() -> Names:
        with x_display() as display:
            from Xlib.error import XError

            while True:
                try:
                    # The focus may be in a child of the window that carries the class.
                    window, names = display.get_input_focus().focus, None
                    while window and not isinstance(window, int):
                        if names := window.get_wm_class():
                            break
                        window = window.query_tree().parent
                except XError:
                    names = None  # The window closed as we asked.
                yield names[1] if names else ""
