"""A backup is gzipped JSON lines: a header, then batches of rows. It fits SQLite and PostgreSQL alike.

Rows are read and written through the models as the backup's migrations left them. So no signal, manager or `save()`
touches them, and a newer Nertz can both back up an older database and restore an older backup.
"""

import gzip
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import msgspec
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

BATCH_ROWS = 200
Migrations = list[tuple[str, str]]


class BackupError(Exception):
    pass


class Header(msgspec.Struct):
    format: Literal["nertz-backup-1"]
    migrations: Migrations
    # A guest is known only by a session, which this key signs.
    secret_key: str


class Batch(msgspec.Struct):
    model: str
    rows: list[dict[str, Any]]


def applied_migrations() -> Migrations:
    return sorted(MigrationLoader(connection).applied_migrations)


def models_after(migrations: Migrations) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    if unknown := set(migrations) - set(loader.graph.nodes):
        raise BackupError(f"This data is from a newer Nertz (it has {'.'.join(min(unknown))}). Upgrade first.")
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.label: model for model in models if model._meta.managed and not model._meta.proxy}


def write_backup(path: Path) -> int:
    """Returns the number of rows. The site may be running: the rows are those of one moment."""
    migrations = applied_migrations()
    if not migrations:
        raise BackupError("This site has no data yet. Check NERTZ_DATA_DIR and DATABASE_URL.")
    path.touch(mode=0o600, exist_ok=False)
    count = 0
    try:
        with gzip.open(path, "wb") as file:
            file.write(msgspec.json.encode(Header("nertz-backup-1", migrations, settings.SECRET_KEY)) + b"\n")
            for batch in read_batches(models_after(migrations)):
                file.write(msgspec.json.encode(batch) + b"\n")
                count += len(batch.rows)
        with path.open("ab") as written:
            os.fsync(written.fileno())  # older backups may be deleted next
    except BaseException:
        path.unlink()
        raise
    return count


def read_batches(models: dict[str, type[Model]]) -> Iterator[Batch]:
    if connection.vendor == "sqlite":
        # The site's IMMEDIATE transactions would keep every writer waiting.
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    with transaction.atomic():
        if connection.vendor == "postgresql":
            # Or each table would be read into memory whole. Within a transaction, a pooler does a cursor no harm.
            connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        for label, model in models.items():
            columns = [field.attname for field in model._meta.local_concrete_fields if not field.generated]
            rows = model._base_manager.order_by("pk").values(*columns).iterator(BATCH_ROWS)
            while some := list(islice(rows, BATCH_ROWS)):
                yield Batch(label, some)


def restore_backup(path: Path) -> tuple[Header, int]:
    """Loads every row or none, and leaves the database at the backup's migrations."""
    with gzip.open(path, "rb") as file:
        header = msgspec.json.decode(file.readline(1_000_000), type=Header)
        models = models_after(header.migrations)
        migrate_empty_database(header.migrations)
        return header, replace_rows(models, (msgspec.json.decode(line, type=Batch) for line in file))


def migrate_empty_database(migrations: Migrations) -> None:
    applied = applied_migrations()
    users = models_after(applied).get(settings.AUTH_USER_MODEL) if applied else None
    if (users and users._base_manager.exists()) or not set(applied) <= set(migrations):
        raise BackupError("This site is not empty. Give it a new NERTZ_DATA_DIR, or a new database in DATABASE_URL.")
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], plan=[step for step in everything if (step[0].app_label, step[0].name) in migrations])


@transaction.atomic
def replace_rows(models: dict[str, type[Model]], batches: Iterable[Batch]) -> int:
    # Migrating makes rows of its own, such as the default club, and the backup holds those too.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), [m._meta.db_table for m in models.values()]))
    count = 0
    for batch in batches:
        insert(models[batch.model], batch.rows)
        count += len(batch.rows)
    for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
        connection.cursor().execute(statement)
    return count


def insert(model: type[Model], rows: list[dict[str, Any]]) -> None:
    """Plain SQL, because `bulk_create` would stamp `auto_now` fields afresh."""
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    values = [[f.get_db_prep_save(f.to_python(row[f.attname]), connection) for f in fields] for row in rows]
    connection.cursor().executemany(statement, values)
