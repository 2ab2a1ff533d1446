"""A private X server, with windows and a hand to type in them."""

import os
import subprocess
from contextlib import suppress

from Xlib import X, display, error


class Desktop:
    def __enter__(self):
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "320x240x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.name = f":{self.server.stdout.readline().strip()}"
        self._display = display.Display(self.name)
        return self

    def __exit__(self, *_):
        with suppress(error.ConnectionClosedError):
            self._display.close()
        self.server.terminate()
        self.server.communicate()

    def open(self, application, title="Untitled"):
        """Bring a new window to the front, with the focus in a child, as toolkits put it."""
        window = self._display.screen().root.create_window(0, 0, 99, 99, 0, X.CopyFromParent)
        window.set_wm_class(application.lower(), application)
        window.set_wm_name(title)
        child = window.create_window(0, 0, 9, 9, 0, X.CopyFromParent)
        window.map()
        child.map()
        child.set_input_focus(X.RevertToParent, X.CurrentTime)
        self._display.sync()

    def do(self, *words):
        subprocess.run(["xdotool", *words], env={**os.environ, "DISPLAY": self.name}, check=True)
