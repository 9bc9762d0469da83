"""Gives stored names and e-mail addresses the one spelling that new ones get."""

from django.db import migrations

from accounts.names import tidy
from accounts.text import clean_address, name_key


def respell_names(apps, schema_editor):
    users = apps.get_model("accounts", "User").objects
    for pk, stored in list(users.values_list("pk", "username")):
        # 0.1 stored the apostrophe ´ as a space with an accent.
        name = tidy(stored.replace(" \u0301", "’"))
        if name != stored and not users.filter(name_key=name_key(name)).exclude(pk=pk).exists():
            users.filter(pk=pk).update(username=name, name_key=name_key(name))


def respell_addresses(apps, schema_editor):
    users = apps.get_model("accounts", "User").objects
    for pk, stored in list(users.exclude(email="").values_list("pk", "email")):
        if stored != (email := clean_address(stored)) and len(email) <= 254:
            users.filter(pk=pk).update(email=email)
    addresses = apps.get_model("account", "EmailAddress").objects
    for pk, stored, verified in list(addresses.order_by("pk").values_list("pk", "email", "verified")):
        if stored != (email := clean_address(stored)) and len(email) <= 254:
            # Two accounts may turn out to have one address. Both keep it, but only one as confirmed.
            verified = verified and not addresses.filter(email=email, verified=True).exists()
            addresses.filter(pk=pk).update(email=email, verified=verified)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_family_pin"), ("account", "0009_emailaddress_unique_primary_email")]
    operations = [
        migrations.RunPython(respell_names, migrations.RunPython.noop),
        migrations.RunPython(respell_addresses, migrations.RunPython.noop),
    ]
