"""deploy/nginx.conf in a real nginx, with TLS, in front of a real site."""

import ssl
import subprocess
from pathlib import Path

import pytest
from websockets import InvalidStatus

from tests.harness.player import Player
from tests.harness.services import free_port, is_listening, program
from tests.harness.waiting import wait_until

CONFIGURATION = Path(__file__).resolve().parents[2] / "deploy" / "nginx.conf"
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=nertz "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


@pytest.fixture
def player(new_site, tmp_path):
    """A visitor who comes through the proxy."""
    site = new_site(env={"NERTZ_BEHIND_PROXY": "1"}).start()
    subprocess.run(CERTIFICATE.split(), cwd=tmp_path, check=True, capture_output=True)
    port, text = free_port(), CONFIGURATION.read_text()
    for real, here in {
        "web:8000": site.url.removeprefix("http://"),
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/nginx/tls": str(tmp_path),
        "/var/log/nginx": str(tmp_path),
    }.items():
        assert real in text
        text = text.replace(real, here)
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ {folders}\n{text} }}"
    (tmp_path / "nginx.conf").write_text(main)

    with subprocess.Popen([program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_until(lambda: is_listening(port), what="nginx to listen")
            tls = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
            yield Player(f"https://127.0.0.1:{port}", tls)
        finally:
            nginx.kill()


async def test_a_guest_plays_through_the_proxy_with_secure_cookies(player):

    # Were the visitor's own header believed, the site would redirect to HTTPS for ever.
    assert "Play now" in player.get("/", {"X-Forwarded-Proto": "http"})
    table = player.post("/play/")
    assert player.session and "csrftoken" in player.cookies and all(cookie.secure for cookie in player.jar)

    async with player.at(table) as tab:
        await tab.phase("playing")
        assert (await tab.move("flip"))["type"] == "move"

    with pytest.raises(InvalidStatus, match="403"):
        async with player.at(table, origin=player.url.replace("https", "http")):
            pass
