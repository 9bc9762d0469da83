import gzip
import stat

FILL = """
    from accounts.models import User
    from clubs.models import Club
    from django.contrib.auth.models import Permission
    user = User.objects.create(username="ann", first_name="Zoë 'the\\\\n♠'", preferences={"deck": [1, None]})
    user.user_permissions.add(Permission.objects.first())
    Club.objects.create(slug="aunts", name="Aunts")
"""
MIGRATE = """
    from django.core.management import call_command
    call_command("migrate", {})
"""
EVERY_ROW = """
    import json
    from django.apps import apps
    models = apps.get_models(include_auto_created=True)
    rows = {model._meta.label: list(model._base_manager.order_by("pk").values()) for model in models}
    print(json.dumps(rows, default=str, sort_keys=True))
    from django.conf import settings
    print(settings.SECRET_KEY)
"""


def test_a_backup_moves_a_standalone_site_to_postgresql_and_back_unchanged(new_site, tmp_path):
    home, public, back = new_site(), new_site("full"), new_site(migrated=False)
    before = home.shell(FILL + EVERY_ROW)
    assert "Aunts" in before

    home.command("backup", tmp_path / "home")
    assert stat.S_IMODE((tmp_path / "home").stat().st_mode) == 0o600
    public.command("restore", tmp_path / "home")
    public.command("backup", tmp_path / "public")
    back.command("restore", tmp_path / "public")

    assert back.shell(EVERY_ROW) == before
    new_id = public.shell("from accounts.models import User; print(User.objects.create(username='bob').pk)")
    assert new_id == "2"


def test_a_backup_of_an_older_database_is_migrated_as_it_is_restored(new_site, tmp_path):
    old, new = new_site(), new_site(migrated=False)
    old.shell(FILL + MIGRATE.format("'admin', '0001'"))
    old.command("backup", tmp_path)
    new.command("restore", *tmp_path.glob("nertz-*.backup"))
    assert "ann" in new.shell(EVERY_ROW + MIGRATE.format("check_unapplied=True"))


def test_nothing_is_overwritten_and_damage_restores_nothing(new_site, tmp_path):
    site, empty = new_site(), new_site()
    site.shell(FILL)
    backup = tmp_path / "backup"
    site.command("backup", backup)
    (tmp_path / "cut").write_bytes(backup.read_bytes()[:-4])
    (tmp_path / "newer").write_bytes(gzip.compress(gzip.decompress(backup.read_bytes()).replace(b"0001_", b"9999_")))

    for target, command, file, reason in [
        (site, "backup", backup, "File exists"),
        (site, "restore", backup, "not empty"),
        (empty, "restore", tmp_path / "cut", "damaged"),
        (empty, "restore", tmp_path / "newer", "Upgrade first"),
    ]:
        result = target.command(command, file, check=False)
        assert result.returncode == 1
        [line] = result.stderr.splitlines()
        assert reason in line
    assert "Aunts" not in empty.shell(EVERY_ROW)
