import ifaddr
import pytest
import segno
from django.http.request import validate_host

from nertz_site.serving.addresses import allow_hosts, announcement


@pytest.fixture(autouse=True)
def laptop(monkeypatch, settings):
    addresses = [
        "127.0.0.1",
        "172.17.0.1",
        "192.168.56.1",
        "169.254.3.4",
        ("fe80::1", 0, 0),
        "10.8.0.6",
        "192.168.1.20",
    ]
    adapters = [ifaddr.Adapter("eth", "eth", [ifaddr.IP(address, 24, "eth")]) for address in addresses]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr("socket.gethostname", lambda: "Attic")
    monkeypatch.setenv("NERTZ_HOSTS", "")
    settings.ALLOWED_HOSTS = ["localhost"]


def test_phones_are_given_the_home_network_address_first_and_as_a_qr_code():
    lines = announcement("0.0.0.0", 8000, has_administrator=True).splitlines()
    assert lines[0] == "Nertz is running at http://127.0.0.1:8000/"
    assert "open http://192.168.1.20:8000/ or http://10.8.0.6:8000/" in lines[1]

    halves = [[cell in dark for cell in line[2:-2]] for line in lines[3:-2] for dark in (" ▄", " ▀")]
    code = [list(map(bool, row)) for row in segno.make_qr("http://192.168.1.20:8000/").matrix]
    assert halves[: len(code)] == code


def test_on_loopback_it_says_how_to_let_phones_in():
    text = announcement("127.0.0.1", 8000, has_administrator=True)
    assert "--host 0.0.0.0" in text
    assert "192.168" not in text


def test_listening_everywhere_allows_this_machines_names_and_no_others(settings):
    allow_hosts("0.0.0.0")
    names = ["localhost", "192.168.1.20", "10.8.0.6", "attic", "attic.local", "elsewhere.example"]
    assert [name for name in names if not validate_host(name, settings.ALLOWED_HOSTS)] == ["elsewhere.example"]


def test_hosts_that_the_owner_named_are_not_added_to(settings, monkeypatch):
    monkeypatch.setenv("NERTZ_HOSTS", "localhost")
    allow_hosts("0.0.0.0")
    assert settings.ALLOWED_HOSTS == ["localhost"]
