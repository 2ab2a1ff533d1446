"""Nothing here is sent anywhere: the look-ups and this machine's addresses are made up."""

import socket
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from undersong.connect.internet import is_distant, leads_out


@pytest.fixture(autouse=True)
def _own_addresses(monkeypatch):
    own = [
        (socket.AF_INET, "130.1.2.3", "255.255.255.0"),
        (socket.AF_INET6, "2a00:1:2:3::5", None),
        (socket.AF_INET6, "fe80::5%eth0", "ffff:ffff:ffff:ffff::"),
        (-1, "00:11:22:33:44:55", None),
    ]
    listed = [SimpleNamespace(family=x, address=y, netmask=z) for x, y, z in own]
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {"eth0": listed})


def test_only_a_public_address_beyond_our_own_links_is_distant():
    private = ["127.0.0.1", "10.9.8.7", "100.64.0.9", "fd00::9", "fe80::9%eth0", "::ffff:10.0.0.9"]
    next_door = ["130.1.2.200", "::ffff:130.1.2.200", "2a00:1:2:3:a:b:c:d"]
    distant = ["130.1.3.3", "::ffff:130.1.3.3", "2a00:1:2:4::5"]
    assert list(filter(is_distant, private + next_door + distant)) == distant


def test_where_our_own_addresses_are_hidden_no_public_one_is_near(monkeypatch):
    monkeypatch.setattr("psutil.net_if_addrs", Mock(side_effect=OSError))
    assert (is_distant("130.1.2.200"), is_distant("10.9.8.7")) == (True, False)


def test_a_name_leads_out_if_all_of_its_addresses_do(monkeypatch):
    def leads_out_with(*addresses):
        found = [(0, 0, 0, "", (address, 0)) for address in addresses]
        monkeypatch.setattr(socket, "getaddrinfo", Mock(side_effect=[found or socket.gaierror]))
        return leads_out("music.test")

    assert leads_out_with("130.1.3.3", "2a00:1:2:4::5")
    assert not leads_out_with("192.168.1.9", "2a00:1:2:4::5")
    assert not leads_out_with()
