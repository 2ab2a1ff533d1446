"""Whether what is sent to a host leaves the local network, and so must be encrypted."""

import socket
from collections.abc import Iterator
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path

from undersong.connect.patience import patiently

_LOOK_UP_S = 5.0


def is_distant(address: str) -> bool:
    """A public address may yet be next door: at home, that is usual with IPv6."""
    ip = ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_global and not any(ip in network for network in _own_networks())


def leads_out(host: str) -> bool:
    """Whether each of its addresses is distant. A host that cannot be found leads nowhere."""
    try:
        found = patiently(lambda _: socket.getaddrinfo(host, None), Path(host), _LOOK_UP_S)
    except (OSError, ValueError):
        return False
    return all(is_distant(str(address[0])) for *_, address in found)


def _own_networks() -> Iterator[IPv4Network | IPv6Network]:
    import psutil

    try:
        interfaces = psutil.net_if_addrs()
    except OSError:  # A sandbox may hide them.
        return
    for addresses in interfaces.values():
        for own in addresses:
            if own.family == socket.AF_INET:
                yield ip_network(f"{own.address}/{own.netmask or 32}", strict=False)
            # An IPv6 link always has 64 bits, though DHCP leases 128 and Windows tells none.
            elif own.family == socket.AF_INET6:
                yield ip_network(f"{own.address.partition('%')[0]}/64", strict=False)
