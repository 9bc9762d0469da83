"""The pytest plugin for real servers and a real browser. docs/developers/testing.md describes its fixtures."""

import os
import shutil
from hashlib import sha256
from importlib.metadata import version

import pytest
from django.db import connections
from filelock import FileLock

from tests.harness.chromium import Chromium, Visitors
from tests.harness.services import PostgresCluster, RedisServer
from tests.harness.site import Site

SLOW_FIXTURES = {"site", "full_site", "any_site", "new_site", "browser"}


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run only the ORM tests, and on PostgreSQL")
    parser.addoption("--drills", action="store_true", help="also run the long fault drills")


def pytest_configure(config):
    config.addinivalue_line("markers", "drill: a long fault test, left out without --drills")
    config.addinivalue_line("markers", "orm: uses the test database; set by itself")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if item.get_closest_marker("drill") and not config.getoption("--drills"):
            return False
        return item.get_closest_marker("orm") or not config.getoption("--postgres")

    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker(pytest.mark.orm)
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    if report.failed:
        logs = {}
        for fixture in getattr(item, "funcargs", {}).values():
            sites = fixture.made if isinstance(fixture, Sites) else [fixture] if isinstance(fixture, Site) else []
            logs |= {f"Log of {site.folder}": site.log[-8000:] for site in sites}
        report.sections += logs.items()
    return report


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis")).start()
    yield server.url
    server.kill()


@pytest.fixture(scope="session")
def postgres():
    cluster = PostgresCluster().start()
    yield cluster
    cluster.remove()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    """pytest-django calls this just before it makes the test database."""
    if request.config.getoption("--postgres"):
        port = request.getfixturevalue("postgres").port
        database = connections.settings["default"]
        database.update(ENGINE="django.db.backends.postgresql", NAME="nertz", USER="nertz", HOST="127.0.0.1")
        database.update(PORT=port, OPTIONS={}, TEST=database["TEST"] | {"NAME": None})
        connections["default"] = connections.create_connection("default")
    else:
        shutil.copy(request.getfixturevalue("migrated_sqlite"), connections.settings["default"]["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """So that Django takes the copy above as it is."""
    return True


@pytest.fixture(scope="session")
def migrated_sqlite(request, tmp_path_factory):
    """An empty database to copy. Migrating takes seconds, so pytest's cache keeps it until a migration changes."""
    migrations = sorted(request.config.rootpath.glob("*/migrations/*.py"))
    libraries = f"{version('django')} {version('django-allauth')}".encode()
    digest = sha256(libraries + b"".join(path.read_bytes() for path in migrations)).hexdigest()
    folder = request.config.cache.mkdir("migrated")
    database = folder / f"{digest}.sqlite3"
    with FileLock(folder / "lock"):
        if not database.exists():
            template = Site(tmp_path_factory.mktemp("template"))
            template.command("migrate")
            for outdated in folder.glob("*.sqlite3"):
                outdated.unlink()
            shutil.move(template.data_dir / "site.sqlite3", database)
    return database


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory, postgres):
    url = postgres.create_database()
    Site(tmp_path_factory.mktemp("template"), {"DATABASE_URL": url}).command("migrate")
    return url


class Sites:
    """Makes migrated sites that are not started yet, and kills them at the end."""

    def __init__(self, request):
        self.fixture = request.getfixturevalue
        self.made = []

    def __call__(self, mode="standalone", *, env=None, migrated=True, **options):
        services = {}
        if mode == "full":
            template = self.fixture("migrated_postgres") if migrated else None
            services["DATABASE_URL"] = self.fixture("postgres").create_database(copy_of=template)
            services["REDIS_URL"] = self.fixture("redis_url")
        site = Site(self.fixture("tmp_path_factory").mktemp(mode), services | (env or {}), **options)
        if mode == "standalone" and migrated:
            site.data_dir.mkdir(mode=0o700)
            shutil.copy(self.fixture("migrated_sqlite"), site.data_dir / "site.sqlite3")
        self.made.append(site)
        return site

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for site in self.made:
            site.kill()


@pytest.fixture
def new_site(request):
    with Sites(request) as sites:
        yield sites


@pytest.fixture(scope="session")
def site(request):
    with Sites(request) as sites:
        yield sites("standalone").start()


@pytest.fixture(scope="session")
def full_site(request, redis_url, migrated_postgres):
    with Sites(request) as sites:
        yield sites("full").start(web=2)


@pytest.fixture(params=["site", "full_site"])
def any_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def chromium():
    running = Chromium()
    yield running
    running.close()


@pytest.fixture
def browser(chromium):
    with chromium.in_use():
        yield chromium.browser


@pytest.fixture
def visitor(browser):
    visitors = Visitors(browser)
    yield visitors
    visitors.close()
    assert not visitors.errors, "The browser reported errors:\n" + "\n".join(visitors.errors)
