"""The shipped files in a real Caddy and a real nginx, with TLS, in front of a real site."""

import os
import resource
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError

import pytest
from websockets import InvalidStatus

from tests.harness.fixtures import Sites
from tests.harness.player import Player
from tests.harness.services import free_port, is_listening, make_certificate, program
from tests.harness.waiting import wait_until

pytestmark = pytest.mark.slow

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"


def adapted(name, changes):
    text = (DEPLOY / name).read_text()
    for real, here in changes.items():
        assert real in text
        text = text.replace(real, str(here), 1 if real == "{\n" else -1)
    return text


@contextmanager
def started(folder, port, *command, env=None):
    with (
        (folder / "output.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port), what=f"{command[0]} to listen")
            assert process.poll() is None, (folder / "output.log").read_text()
            yield
        finally:
            process.kill()


def visitor_of(port, authority):
    return Player(f"https://127.0.0.1:{port}", ssl.create_default_context(cafile=authority))


@contextmanager
def nginx(folder, upstream):
    """Gives a visitor who comes through it."""
    port, (certificate, _) = free_port(), make_certificate(folder)
    site = {
        "127.0.0.1:8000": upstream,
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/nginx/tls": folder,
        "/var/log/nginx": folder,
    }
    (folder / "site.conf").write_text(adapted("nginx.conf", site))
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = {"include /etc/nginx/conf.d/*.conf;": f"{folders} access_log off; include site.conf;"}
    (folder / "main.conf").write_text(adapted("nginx-main.conf", main))
    options = ["-p", folder, "-c", "main.conf", "-e", "stderr", "-g", "daemon off; master_process off; pid pid;"]
    with started(folder, port, program("nginx"), *options):
        yield visitor_of(port, certificate)


@contextmanager
def caddy(folder, upstream):
    """The same, with a certificate from Caddy's own local authority."""
    port = free_port()
    local = f"{{\nadmin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {free_port()}\n"
    (folder / "Caddyfile").write_text(adapted("Caddyfile", {"{\n": local, "15s": "1s"}))
    env = os.environ | dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    env |= {"CADDY_SITES": f"127.0.0.1:{port}", "CADDY_TLS": "tls internal", "CADDY_UPSTREAM": upstream}
    with started(folder, port, program("caddy"), "run", env=env):
        wait_until(lambda: "certificate obtained" in (folder / "output.log").read_text(), what="a certificate")
        visitor = visitor_of(port, folder / "caddy/pki/authorities/local/root.crt")

        def handshakes():
            with suppress(ssl.SSLError), socket.create_connection(("127.0.0.1", port)) as plain:
                visitor.tls.wrap_socket(plain, server_hostname="127.0.0.1").close()
                return True

        wait_until(handshakes)
        yield visitor


@pytest.fixture(scope="module")
def upstream(request):
    with Sites(request) as sites:
        yield sites(env={"NERTZ_BEHIND_PROXY": "1"}).start().url.removeprefix("http://")


@pytest.mark.parametrize("proxy", [caddy, nginx])
async def test_a_guest_plays_through_the_proxy_with_secure_cookies(proxy, upstream, tmp_path):
    with proxy(tmp_path, upstream) as player:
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


@pytest.mark.parametrize("proxy", [caddy, nginx])
def test_while_the_site_is_down_the_proxy_logs_the_failure_but_no_reset_key(proxy, tmp_path):
    link = "/accounts/password/reset/key/1-secret-key/"

    def logs():
        return "".join(log.read_text() for log in tmp_path.glob("*.log"))

    with proxy(tmp_path, f"127.0.0.1:{free_port()}") as player:
        with pytest.raises(HTTPError, match="502") as failure:
            player.get(link, {"Referer": player.url + link})
        failure.value.close()
        wait_until(lambda: ":502," in logs() or " 502 " in logs(), what="the failure to be logged")
    assert "secret-key" not in logs()


def test_one_nginx_worker_holds_more_connections_than_its_stock_limit(upstream, tmp_path):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))  # for both ends
    with nginx(tmp_path, upstream) as player, ExitStack() as stack:
        address = "127.0.0.1", int(player.url.rpartition(":")[2])
        for _ in range(1100):
            connection = stack.enter_context(socket.create_connection(address))
            connection.sendall(b"GET / HTTP/1.1\r\n")  # in mid-request, so that nginx cannot drop it to make room
        assert "Play now" in player.get("/")
    assert "worker_connections" not in (tmp_path / "output.log").read_text()
