"""Rate limits, counted in the cache so that every process shares them."""

import hashlib
import ipaddress

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest


def allow(action: str, who: object, limit: int, seconds: int, *, count: bool = True) -> bool:
    """Counts one attempt, and says whether it is among the first `limit` of a window that the first attempt opens.

    `who` is a user's id or a `client_address`. With `count=False` it only looks, for limits on failures alone.
    """
    key = f"limit:{action}:{hashlib.sha256(str(who).encode()).hexdigest()[:32]}"
    if not count:
        return cache.get(key, 0) < limit
    if cache.add(key, 1, seconds):
        return limit > 0
    try:
        attempts = cache.incr(key)
    except ValueError:  # The window closed just now.
        return True
    if attempts == 1:  # The same, but Redis made the key anew, without an expiry.
        cache.touch(key, seconds)
    return attempts <= limit


def client_address(request: HttpRequest) -> str:
    """The visitor's address, as the outermost trusted proxy saw it. An IPv6 network counts as one address."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    hops = [*forwarded, request.META.get("REMOTE_ADDR") or ""]
    try:
        address = ipaddress.ip_address(hops[-1 - min(settings.TRUSTED_PROXIES, len(forwarded))])
    except ValueError:
        return hops[-1] or "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False).network_address)
    return str(address)
