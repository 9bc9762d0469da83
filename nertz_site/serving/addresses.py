"""The addresses that a site answers at, and how they are announced."""

import http.client
import io
import os
import socket
import sys
from ipaddress import IPv4Address

import ifaddr
import segno
from django.conf import settings

LOOPBACK_FOR_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}
LOOPBACK = {"127.0.0.1", "::1", "localhost"}


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, read from its adapters. The likeliest to be on the home network is first."""
    found = {IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4}
    usable = [address for address in found if not address.is_loopback and not address.is_link_local]
    # Home routers hand out 192.168.* or 10.*; 172.* is mostly containers. An address ending in .1 is a virtual bridge.
    rank = {192: 0, 10: 1, 172: 2}
    usable.sort(key=lambda address: (address.packed[3] == 1, rank.get(address.packed[0], 3), address))
    return [str(address) for address in usable]


def network_addresses(host: str) -> list[str]:
    """Where other devices find a server that listens on `host`."""
    if host in LOOPBACK_FOR_WILDCARD:
        return own_addresses()
    return [] if host in LOOPBACK else [host]


def allow_hosts(host: str) -> None:
    """Accepts requests for this machine's own names, here and in child processes, unless NERTZ_HOSTS decides."""
    if host in LOOPBACK or os.environ.get("NERTZ_HOSTS"):
        return
    name = socket.gethostname().removesuffix(".local")
    settings.ALLOWED_HOSTS += [*map(bracketed, [host, *network_addresses(host)]), name, f"{name}.local"]
    os.environ["NERTZ_HOSTS"] = " ".join(settings.ALLOWED_HOSTS)


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def answers(host: str, port: int) -> bool:
    client = http.client.HTTPConnection(LOOPBACK_FOR_WILDCARD.get(host, host), port, timeout=2)
    try:
        client.request("GET", "/healthz")
        return client.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        client.close()


def announcement(host: str, port: int, has_administrator: bool) -> str:
    lines = [f"Nertz is running at http://{bracketed(LOOPBACK_FOR_WILDCARD.get(host, host))}:{port}/"]
    if not settings.BEHIND_PROXY:
        if urls := [f"http://{bracketed(address)}:{port}/" for address in network_addresses(host)]:
            lines += [f"On phones on the same network, open {' or '.join(urls)}", *qr_code(urls[0])]
        elif host in LOOPBACK:
            lines.append("Only this computer can reach it. To let phones on your network in, add --host 0.0.0.0")
    if not has_administrator:
        lines.append("There is no administrator yet. To make one, run: nertz createsuperuser")
    return "\n".join([*lines, f"Its data is in {settings.DATA_DIR}. Ctrl+C stops it."])


def qr_code(url: str) -> list[str]:
    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, compact=True, border=2)
    try:
        drawing.getvalue().encode(sys.stdout.encoding)
    except UnicodeEncodeError:  # a terminal without block characters
        return []
    return drawing.getvalue().splitlines()
