from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0004_verdicts")]

    operations = [
        *(migrations.RemoveField("matchseat", name) for name in ("user", "left", "moved", "stand_in_ms")),
        migrations.RemoveField("rankedmatch", "void"),
    ]
