"""Whatever stops a command ends it with one line that says what to do."""

import socket

import pytest

from tests.harness.services import free_port


def refusal(site, *arguments, **env):
    result = site.command(*arguments, check=False, env=env)
    assert result.returncode == 1
    assert len((result.stdout + result.stderr).splitlines()) == 1, result.stdout + result.stderr
    return result.stderr


@pytest.fixture
def fresh(new_site):
    return new_site(migrated=False)


def test_a_port_in_use(fresh):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is in use" in refusal(fresh, "serve", "--port", port)


def test_a_data_folder_in_use(site):
    assert "already running" in refusal(site, "serve", "--port", 0)


def test_a_data_folder_that_cannot_be_made(fresh, tmp_path):
    (tmp_path / "file").touch()
    assert "Set NERTZ_DATA_DIR" in refusal(fresh, "serve", NERTZ_DATA_DIR=str(tmp_path / "file" / "data"))


def test_a_database_file_that_is_something_else(fresh):
    fresh.data_dir.mkdir()
    (fresh.data_dir / "site.sqlite3").write_text("a shopping list\n" * 100)
    assert "file is not a database" in refusal(fresh, "serve", "--port", 0)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{port}", "Cannot reach Redis"),
        ("REDIS_URL", "127.0.0.1:{port}", "redis://localhost"),
        ("DATABASE_URL", "postgres://ann:hunter2@127.0.0.1:{port}/nertz", "Cannot reach the database"),
        ("DATABASE_URL", "postgress://ann:hunter2@127.0.0.1:{port}/nertz", "postgres://user"),
    ],
)
def test_a_service_that_is_down_or_misspelt(fresh, name, value, advice):
    line = refusal(fresh, "serve", "--port", 0, **{name: value.format(port=free_port())})
    assert name in line
    assert advice in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [("serve --port 70000", "between 0 and 65535"), ("serve --web 2", "REDIS_URL"), ("worker", "REDIS_URL")],
)
def test_options_that_cannot_work(fresh, arguments, advice):
    assert advice in refusal(fresh, *arguments.split())
