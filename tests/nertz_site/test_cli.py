import re

import pytest
from django.core.management import get_commands

from nertz_site.cli import ENGINE_COMMANDS, run


def test_help_lists_the_sites_own_commands(capsys):
    run(["nertz", "--help"])
    listed = re.findall(r"^  (\w+)", capsys.readouterr().out, re.MULTILINE)
    assert listed[0] == "serve"
    assert set(listed) == {name for name, app in get_commands().items() if app in ("nertz_site", "games", "accounts")}


@pytest.mark.parametrize("command", sorted(ENGINE_COMMANDS))
def test_the_engines_commands_need_no_data_folder(new_site, command):
    site = new_site(migrated=False)
    assert f"usage: nertz {command}" in site.command(command, "--help").stdout
    assert not site.data_dir.exists()


def test_the_documented_public_settings_pass_the_deployment_checks(new_site):
    site = new_site(migrated=False, env={"NERTZ_BEHIND_PROXY": "1", "NERTZ_HOSTS": "nertz.example"})
    assert "no issues" in site.command("check", "--deploy", "--fail-level", "WARNING").stdout
