"""Our server, started by its command."""

import signal
import ssl
import sys
from urllib.parse import parse_qs, urlsplit

from tests.forks import Command
from tests.waiting import until

LOOPBACK = {"trust_env": False, "timeout": 60, "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
"""Options for httpx. The context is unused, but its own takes longer to make than most tests."""


class Server(Command):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, "--no-browser", **options)

    @property
    def link(self):
        """As soon as it is printed."""
        until(lambda: self.out or self.is_all_gone(0), timeout_s=120)
        assert self.out, self.err
        return self.out[0]

    @property
    def url(self):
        return f"http://{urlsplit(self.link).netloc}"

    @property
    def token(self):
        return parse_qs(urlsplit(self.link).query)["token"][0]

    def stop(self, how=signal.SIGINT):
        self.send_signal(how)
        return self.wait()

    def close(self):
        """What it said shows in the report of a failed test."""
        try:
            self.stop(signal.SIGTERM)
        finally:
            super().close()
            print(*self.err, sep="\n", file=sys.stderr)
