"""Every setting, from the environment. docs/operators/settings.md lists the variables."""

import hashlib
import logging
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from nertz_site.data_folder import data_folder, secret_key
from nertz_site.redis_url import parse_redis_url

django_stubs_ext.monkeypatch()


def env_flag(name: str) -> bool:
    return os.environ.get(name, "").strip().lower() in {"1", "true", "yes", "on"}


def env_list(name: str, default: str = "") -> list[str]:
    return os.environ.get(name, default).replace(",", " ").split()


def env_number(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, not {value!r}.")
    return int(value)


PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = data_folder()
DEBUG = env_flag("NERTZ_DEBUG")
SECRET_KEY = os.environ.get("NERTZ_SECRET_KEY") or secret_key(DATA_DIR)

# The site's address, and what stands in front of it

SITE_URL = os.environ.get("NERTZ_URL", "").strip().rstrip("/").lower()
site = urlsplit(SITE_URL)
if SITE_URL and (site.scheme not in {"http", "https"} or not site.hostname or site.path):
    raise ImproperlyConfigured(f"NERTZ_URL must look like https://nertz.example.org, not {SITE_URL!r}.")
ALLOWED_HOSTS = env_list("NERTZ_HOSTS", "localhost 127.0.0.1 [::1]")
CSRF_TRUSTED_ORIGINS = [origin.rstrip("/") for origin in env_list("NERTZ_ORIGINS")]
if SITE_URL:
    ALLOWED_HOSTS.append(split_domain_port(site.netloc)[0])
    CSRF_TRUSTED_ORIGINS.append(SITE_URL)
# A proxy that ends TLS and sets X-Forwarded-For and X-Forwarded-Proto.
BEHIND_PROXY = SECURE_SSL_REDIRECT = env_flag("NERTZ_BEHIND_PROXY")
TRUSTED_PROXIES = env_number("NERTZ_PROXIES", 1) if BEHIND_PROXY else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_PROXY else None
https = BEHIND_PROXY or site.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = https
SECURE_HSTS_SECONDS = 365 * 86400 if https else 0
# Over plain HTTP, browsers log an error for this header.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if https else None
# HSTS for subdomains and preloading bind a whole domain, which is its owner's choice.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
SILENCED_SYSTEM_CHECKS += ["auth.W004"]  # Guests share names, but only registered players log in by one.

INSTALLED_APPS = [
    "nertz_site",
    "moderation",
    "social",
    "events",
    "pads",
    "games",
    "clubs",
    "accounts",
    "allauth",
    "allauth.account",
    "django_htmx",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "nertz_site.health.health_middleware",
    "django.middleware.security.SecurityMiddleware",
    "nertz_site.content_policy.ContentPolicyMiddleware",
    "accounts.languages.LanguageMiddleware",
    "accounts.once.once_middleware",
    "accounts.sessions.LastingSessionMiddleware",
    "nertz_site.pasted_links.pasted_links_middleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "clubs.evasion.remember_players",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "nertz_site.urls"
ASGI_APPLICATION = "nertz_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package in a wheel, beside it in a checkout.
        "DIRS": [path for path in (PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates") if path.is_dir()][:1],
        "OPTIONS": {
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    ["nertz_site.direction.Loader", "django.template.loaders.app_directories.Loader"],
                )
            ],
            "builtins": [
                "django.templatetags.i18n",
                "nertz_site.direction",
                "nertz_site.script_words",
                "games.words",
                "accounts.once",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]

STATIC_URL = "/static/"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "site.sqlite3"}
if url := os.environ.get("DATABASE_URL", "").strip():
    try:
        database = dict(dj_database_url.parse(url))
    except ValueError:
        database = {"ENGINE": ""}
    if not database["ENGINE"].endswith(("postgresql", "sqlite3")):
        raise ImproperlyConfigured(
            "DATABASE_URL is not a PostgreSQL address. Write it like postgres://user:password@localhost/nertz."
        )
if "sqlite" in database["ENGINE"]:
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON"  # the last is for macOS
    # Without IMMEDIATE, contended transactions fail at once instead of waiting their turn.
    defaults = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": pragmas}
    database["CONN_MAX_AGE"] = None  # opening the file costs more than a page's queries
else:
    defaults = {"connect_timeout": 5, "pool": {"min_size": 1, "max_size": 10, "timeout": 10}}
    database["CONN_HEALTH_CHECKS"] = True
    # Outside a transaction, they do not survive a pooler such as pgbouncer.
    database["DISABLE_SERVER_SIDE_CURSORS"] = True
DATABASES = {"default": database | {"OPTIONS": defaults | database.get("OPTIONS", {})}}

# Standalone, or full when REDIS_URL is set

redis = parse_redis_url(url) if (url := os.environ.get("REDIS_URL", "").strip()) else None
REDIS_URL = redis.url if redis else ""
REDIS_PREFIX = os.environ.get("NERTZ_REDIS_PREFIX", "nertz")
# Whether a standalone move is on the disk before it is confirmed. In full mode, Redis's `appendfsync` decides.
FSYNC_MOVES = not env_flag("NERTZ_SKIP_FSYNC")
CHANNEL_LAYERS: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
if REDIS_URL:
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 5}], "prefix": REDIS_PREFIX},
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "KEY_PREFIX": f"{REDIS_PREFIX}:cache",
            "OPTIONS": {"pool_class": "nertz_site.redis_pool.SharedPool"},
        }
    }
else:
    CHANNEL_LAYERS = {"default": {"BACKEND": "nertz_site.serving.layer.LocalLayer", "CONFIG": {"capacity": 1000}}}
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}
    }

CELERY_BROKER_URL = redis.broker_url if redis else "memory://"
CELERY_BROKER_USE_SSL = redis.tls if redis else None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "global_keyprefix": f"{REDIS_PREFIX}:celery:",
    "socket_timeout": 5,
    "socket_connect_timeout": 5,
    "health_check_interval": 5,  # so that a worker soon gives up on a server that has vanished
}
CELERY_BROKER_POOL_LIMIT = 2
# A server that is demoted in a failover answers with errors. Without this, they end the worker.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# Intervals in seconds. Every periodic task finds its own work, so a missed or a repeated run is harmless.
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "games.tasks.tables.sweep_tables": 10,
        "games.tasks.rooms.forget_unused_rooms": 3600,
        "games.tasks.uploads.forget_old_uploads": 3600,
        "games.tasks.challenges.keep_deadlines": 15,
        "games.tasks.challenges.turn_over_dailies": 60,
        "games.tasks.challenges.forget_old_notices": 3600,
        "events.tasks.sweep_events": 3,
        "pads.tasks.forget_unsaved_pads": 3600,
        "social.tasks.forget_old_requests_and_invitations": 3600,
        "moderation.tasks.heartbeat": 20,
        "moderation.tasks.erase_old_evidence": 3600,
        "games.tasks.chat.forget_old_chat": 3600,
        "games.tasks.ranked.retire_inactive_players": 3600,
        "accounts.tasks.send_queued_mail": 15,
        "accounts.tasks.expire_guests_and_sessions": 3600,
    }.items()
}

# Mail

EMAIL_HOST = os.environ.get("NERTZ_SMTP_HOST", "").strip()
MAIL_ENABLED = bool(EMAIL_HOST)
smtp_ports = {"starttls": 587, "tls": 465, "none": 25}
smtp_security = os.environ.get("NERTZ_SMTP_SECURITY", "").strip().lower() or "starttls"
if smtp_security not in smtp_ports:
    raise ImproperlyConfigured(f"NERTZ_SMTP_SECURITY must be starttls, tls or none, not {smtp_security!r}.")
EMAIL_USE_TLS = smtp_security == "starttls"
EMAIL_USE_SSL = smtp_security == "tls"
EMAIL_PORT = env_number("NERTZ_SMTP_PORT", smtp_ports[smtp_security])
EMAIL_HOST_USER = os.environ.get("NERTZ_SMTP_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("NERTZ_SMTP_PASSWORD", "")
EMAIL_TIMEOUT = 15
# The first name that is a domain: not an address, nor `localhost` or `*`.
domains = [host.lstrip(".") for host in ALLOWED_HOSTS if "." in host and host.rpartition(".")[2][:1].isalpha()]
mail_domain = site.hostname or next(iter(domains), "localhost")
DEFAULT_FROM_EMAIL = os.environ.get("NERTZ_MAIL_FROM") or f"Nertz <nertz@{mail_domain}>"

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.backends.NameOrAddressBackend"]
PASSWORD_HASHERS = ["accounts.hashers.ConsiderateHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 86400
# Long, because a guest's session is their only key.
SESSION_COOKIE_AGE = 365 * 86400
# Cookies belong to a host, not a port, so two sites on one host need a name each.
SESSION_COOKIE_NAME = f"nertz_session_{hashlib.sha256(f'cookie {SECRET_KEY}'.encode()).hexdigest()[:8]}"
LANGUAGE_COOKIE_NAME = f"{SESSION_COOKIE_NAME}_language"
CHAT_DAYS = env_number("NERTZ_CHAT_DAYS", 30)
CONTACT_ADDRESS = os.environ.get("NERTZ_CONTACT", "").strip()

# Capacity

MAX_TABLES = env_number("NERTZ_MAX_TABLES", 2000)
MAX_SOCKETS = env_number("NERTZ_MAX_SOCKETS", 5000)
METRICS_TOKEN = os.environ.get("NERTZ_METRICS_TOKEN", "").strip()

ACCOUNT_ADAPTER = "accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "accounts.forms.LoginForm",
    "signup": "accounts.forms.SignupForm",
    "change_password": "accounts.forms.ChangePasswordForm",
    "reset_password": "accounts.forms.ResetPasswordForm",
    "reset_password_from_key": "accounts.forms.ResetPasswordKeyForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*", "password2*"]
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
# With this, allauth lets several accounts hold one unconfirmed address. accounts.addresses guards the confirmed ones.
ACCOUNT_PREVENT_ENUMERATION = "strict"
# allauth's limits by address refuse whoever waits a second for their lock, as a classroom does on a busy server.
# accounts.views.entrance counts forms instead, and accounts.backends wrong passwords.
ACCOUNT_RATE_LIMITS = {
    "login": None,
    "login_failed": None,
    "signup": None,
    "reset_password": "5/h/key",
    "confirm_email": "5/h/key",
    "reset_password_from_key": None,
}

# Logs

log_level = os.environ.get("NERTZ_LOG_LEVEL", "").strip().upper() or "WARNING"
if log_level not in logging.getLevelNamesMapping():
    raise ImproperlyConfigured(f"NERTZ_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {log_level!r}.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "nertz_site.logs.PlainFormatter"}, "json": {"()": "nertz_site.logs.JsonFormatter"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "json" if env_flag("NERTZ_LOG_JSON") else "plain"}
    },
    "root": {"handlers": ["console"], "level": log_level},
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR"}},
}
