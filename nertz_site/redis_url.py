"""Reads REDIS_URL once, and writes it out for redis-py and for Celery, which understand different dialects."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

TLS_OPTIONS = {"ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname"}
# Hosts put these in the addresses that they hand out. Each of the site's clients has values of its own.
IGNORED_OPTIONS = {
    "client_name",
    "health_check_interval",
    "max_connections",
    "protocol",
    "retry_on_timeout",
    "socket_connect_timeout",
    "socket_keepalive",
    "socket_timeout",
}
NOT_AN_ADDRESS = (
    "REDIS_URL is not a Redis address. Write it like redis://localhost:6379/0, rediss://user:password@host:6379/0 or "
    "unix:///run/redis.sock. In a password, write / as %2F, ? as %3F, # as %23, [ as %5B and ] as %5D."
)


@dataclass(frozen=True)
class RedisAddress:
    login: str  # "user:password@" with both quoted, or ""
    server: str  # "host:port", or the path of a Unix socket
    db: int
    tls: dict[str, Any] | None  # redis-py's options

    @property
    def url(self) -> str:
        """For redis-py."""
        scheme = "unix" if self.server.startswith("/") else "rediss" if self.tls else "redis"
        return f"{scheme}://{self.login}{self.server}?{urlencode({'db': self.db, **(self.tls or {})})}"

    @property
    def broker_url(self) -> str:
        """For Celery, which takes `tls` as a setting of its own."""
        if self.server.startswith("/"):
            return f"redis+socket://{self.login}{self.server}?virtual_host={self.db}"
        return f"redis://{self.login}{self.server}/{self.db}"


def parse_redis_url(url: str) -> RedisAddress:
    try:
        parts = urlsplit(url)
        port = parts.port or 6379
    except ValueError:
        raise ImproperlyConfigured(NOT_AN_ADDRESS) from None
    options = dict(parse_qsl(parts.query))
    if parts.scheme == "unix" and parts.path.startswith("/") and not parts.hostname:
        server, db = parts.path, options.pop("db", "0")
    elif parts.scheme in {"redis", "rediss"}:
        host = parts.hostname or "localhost"
        server = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        db = options.pop("db", parts.path.strip("/") or "0")
    else:
        raise ImproperlyConfigured(NOT_AN_ADDRESS)
    # With a bare ? or # in the password, the rest of the address passes for options.
    if not db.isdecimal() or (parts.password is None and "@" in parts.query + parts.fragment):
        raise ImproperlyConfigured(NOT_AN_ADDRESS)

    user = options.pop("username", unquote(parts.username or ""))
    password = options.pop("password", unquote(parts.password or ""))
    if user and not password:
        raise ImproperlyConfigured("REDIS_URL has a user but no password. A password alone goes after a colon: :pass@")
    if unknown := options.keys() - TLS_OPTIONS - IGNORED_OPTIONS:
        raise ImproperlyConfigured(f"REDIS_URL has the option {min(unknown)!r}, which Nertz cannot use. Remove it.")
    tls = {name: value for name, value in options.items() if name in TLS_OPTIONS}
    if tls and parts.scheme != "rediss":
        raise ImproperlyConfigured(f"REDIS_URL has the option {min(tls)!r}, so it must begin with rediss://.")
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if password else ""
    return RedisAddress(login, server, int(db), _with_checks(tls) if parts.scheme == "rediss" else None)


def _with_checks(tls: dict[str, str]) -> dict[str, Any]:
    """The certificate and its name are checked unless the address says otherwise. Celery alone would check neither."""
    certificate = tls.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if certificate not in {"required", "optional", "none"}:
        raise ImproperlyConfigured(f"In REDIS_URL, ssl_cert_reqs must be required or none, not {certificate!r}.")
    check_name = certificate != "none" and tls.get("ssl_check_hostname", "").lower() not in {"false", "no", "0"}
    return tls | {"ssl_cert_reqs": certificate, "ssl_check_hostname": check_name}
