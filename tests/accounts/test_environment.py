import re
import runpy
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

SETTINGS = Path(__file__).parents[2] / "nertz_site/settings.py"


@pytest.fixture
def settings_with(monkeypatch):
    def load(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(SETTINGS))

    return load


def test_every_variable_is_documented():
    manual = (SETTINGS.parents[1] / "docs/operators/settings.md").read_text()
    names = re.findall(r'"(NERTZ_\w+|\w+_URL)"', SETTINGS.read_text())
    assert names and [name for name in names if f"`{name}`" not in manual] == []


def test_a_public_address_is_allowed_and_secured(settings_with):
    loaded = settings_with(NERTZ_URL="https://Nertz.example.org:8443/")
    assert "nertz.example.org" in loaded["ALLOWED_HOSTS"]
    assert loaded["CSRF_TRUSTED_ORIGINS"] == ["https://nertz.example.org:8443"]
    assert loaded["SESSION_COOKIE_SECURE"] and not loaded["TRUSTED_PROXIES"]


@pytest.mark.parametrize(
    ("hosts", "domain"),
    [("localhost 10.0.0.5 nertz.example.org,www.example.org", "nertz.example.org"), ("* [::1]", "localhost")],
)
def test_mail_comes_from_the_sites_domain(settings_with, hosts, domain):
    assert settings_with(NERTZ_HOSTS=hosts)["DEFAULT_FROM_EMAIL"] == f"Nertz <nertz@{domain}>"


@pytest.mark.parametrize(
    "name", ["NERTZ_URL", "NERTZ_SMTP_PORT", "NERTZ_SMTP_SECURITY", "NERTZ_LOG_LEVEL", "DATABASE_URL"]
)
def test_a_bad_value_is_refused_by_name(settings_with, name):
    with pytest.raises(ImproperlyConfigured, match=name):
        settings_with(**{name: "nonsense"})
