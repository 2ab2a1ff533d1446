"""The only code that sees which key was pressed. It prints the key's class, and forgets the key.

It runs as a program, and ends when its standard input closes, so it cannot outlive the player.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from math import inf
from typing import Any

from undersong.domain.concentration import Kind

READY, REFUSED = "ready", "refused"

_NAMED = {
    "space": Kind.LETTER,
    "enter": Kind.ENTER,
    **dict.fromkeys(("backspace", "delete"), Kind.BACKSPACE),
    **dict.fromkeys(("up", "down", "left", "right", "home", "end", "page"), Kind.ARROW),
}
_COMMANDING = ("ctrl", "alt", "cmd")
# These change only which character is typed, so counting them would tell capitals apart.
_SHIFTING = ("shift", "caps", "num")
# A modifier's release is lost when the screen locks, so it is believed only for so long.
_HELD_S = 5.0
# One turn of a wheel, or one swipe, arrives as dozens of events.
_SCROLL_S = 1.0


class Classifier:
    """Takes pynput's callbacks, and passes on kinds of operation."""

    def __init__(
        self, tell: Callable[[Kind], object], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._tell, self._clock = tell, clock
        self._held: dict[str, float] = {}
        self._scrolled = -inf

    def press(self, key: object) -> None:
        name, character = _name(key), getattr(key, "char", None)
        if name == "alt_gr":
            self.release_all()  # Windows sends a Ctrl ahead of it.
        elif name in _COMMANDING:
            self._held[name] = self._clock()
        elif name in _SHIFTING or not (name or character):
            return
        elif any(self._clock() - at < _HELD_S for at in self._held.values()):
            self._tell(Kind.SHORTCUT)
        elif character:
            self._tell(Kind.DIGIT if character.isdigit() else Kind.LETTER)
        else:
            self._tell(_NAMED.get(name, Kind.SHORTCUT))

    def release(self, key: object) -> None:
        self._held.pop(_name(key), None)

    def release_all(self) -> None:
        self._held.clear()

    def click(self, _x: int, _y: int, button: object, pressed: bool) -> None:
        # X11 reports the wheel as buttons too.
        if pressed and _name(button) != "scroll":
            self._tell(Kind.CLICK)

    def scroll(self, _x: int, _y: int, _dx: int, _dy: int) -> None:
        if self._clock() - self._scrolled >= _SCROLL_S:
            self._scrolled = self._clock()
            self._tell(Kind.SCROLL)


def _name(key: object) -> str:
    """pynput's name without its side or direction: "ctrl" for `ctrl_r`, "page" for `page_up`."""
    name: str = getattr(key, "name", "")
    return name if name == "alt_gr" else name.partition("_")[0]


def _say(word: str) -> None:
    os.write(sys.stdout.fileno(), f"{word}\n".encode())


def _listeners(classifier: Classifier) -> list[Any]:
    from pynput import keyboard, mouse

    keys = keyboard.Listener(on_press=classifier.press, on_release=classifier.release)
    pointer = mouse.Listener(on_click=classifier.click, on_scroll=classifier.scroll)
    if sys.platform not in ("darwin", "win32"):
        from Xlib import X

        # pynput would decode every movement, up to a thousand a second, only to drop it.
        pointer._EVENTS = X.ButtonPress, X.ButtonPress
        # Nor are releases worth waking for, since each press says which modifiers are down.
        keys._EVENTS, handle = (X.KeyPress, X.KeyPress), keys._handle_message

        def handle_press(display: object, event: Any, injected: bool) -> None:
            if not event.state & (X.ControlMask | X.Mod1Mask | X.Mod4Mask):
                classifier.release_all()
            handle(display, event, injected)

        keys._handle_message = handle_press
    return [keys, pointer]


def _listen() -> None:
    try:
        listeners = _listeners(Classifier(_say))
        for listener in listeners:
            listener.start()
            listener.wait()
        trusted = all(getattr(listener, "IS_TRUSTED", True) for listener in listeners)
        _say(READY if trusted else REFUSED)
        while trusted and all(listener.is_alive() for listener in listeners):
            time.sleep(1)
    finally:
        os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_listen, daemon=True).start()
    sys.stdin.read()
    os._exit(0)
