import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import httpx
import pytest

from undersong.sense.proxy import Proxy, free_port, is_elsewhere
from undersong.sense.source import SourceError


@contextmanager
def running(*permits):
    port = free_port()
    with closing(Proxy(port, *permits).watch()) as reports:
        next(reports)
        yield port, lambda: [operation.place for operation in next(reports).operations]


def status(port, request):
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(request + b"\r\n\r\n")
        return int(connection.makefile("rb").readline().split()[1])


def test_requests_pass_whole_and_only_the_first_host_of_a_burst_is_seen(site):
    body = bytes(range(256)) * 4096
    with (
        running(site.permits) as (port, hosts),
        httpx.Client(proxy=f"http://me:word@127.0.0.1:{port}", trust_env=False) as client,
    ):
        page = client.get(f"http://localhost:{site.server_port}/a/b?q=1")
        upload = client.post(f"http://127.0.0.1:{site.server_port}", content=body)
        assert hosts() == ["localhost"]
    assert page.text.startswith("GET /a/b?q=1 HTTP/1.1")
    assert "proxy-" not in page.text.lower()
    assert page.headers["Connection"] == "close"
    assert upload.content.endswith(body)


def test_a_tunnel_is_not_looked_into(site):
    with running(site.permits) as (port, hosts), closing(HTTPConnection("127.0.0.1", port)) as web:
        web.set_tunnel("localhost", site.server_port)
        for _ in range(2):
            web.request("GET", "/private", headers={"Proxy-Mark": "untouched"})
            assert b"Proxy-Mark: untouched" in web.getresponse().read()
        assert hosts() == ["localhost"]


def test_it_does_not_lead_to_this_computers_services(site):
    with running() as (port, hosts):
        for host in "127.0.0.1", "localhost", "[::ffff:127.0.0.1]":
            for form in "CONNECT {}:{} HTTP/1.1", "GET http://{}:{}/ HTTP/1.1":
                assert status(port, form.format(host, site.server_port).encode()) == 403
        assert (hosts(), site.requests) == ([], 0)


def test_which_addresses_are_elsewhere():
    assert not any(is_elsewhere(ip, 80) for ip in ("127.9.9.9", "::1", "0.0.0.0", "::", "fe80::1"))
    assert all(is_elsewhere(ip, 80) for ip in ("192.0.2.1", "10.0.0.1", "2001:db8::1"))


def test_bad_requests_and_dead_sites_are_refused_and_it_goes_on(site):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        ours = dead.getsockname(), site.server_address
        with running(lambda *address: address in ours) as (port, _):
            for request in b"GET / HTTP/1.1", b"\x16\x03\xff", b"CONNECT localhost:x HTTP/1.1":
                assert status(port, request) == 400
            assert status(port, b"CONNECT 127.0.0.1:%d HTTP/1.1" % ours[0][1]) == 502
            assert status(port, b"GET http://127.0.0.1:%d/ HTTP/1.1" % site.server_port) == 200


def test_a_taken_port_is_reported_and_a_closed_proxy_frees_its_own():
    with running() as (port, _), pytest.raises(SourceError, match=str(port)):
        next(Proxy(port).watch())
    with closing(Proxy(port).watch()) as reports:
        assert next(reports).operations == []
