from django.db import migrations
from django.db.models import Exists, OuterRef


def mark_sanctions_on_staff(apps, schema_editor):
    """So that their appeals stay with the administrators if the player is demoted."""
    memberships = apps.get_model("clubs", "Membership")._base_manager
    staff = memberships.filter(club=OuterRef("club"), user=OuterRef("user")).exclude(role="member")
    apps.get_model("clubs", "Sanction")._base_manager.filter(Exists(staff)).update(on_staff=True)


class Migration(migrations.Migration):
    dependencies = [("clubs", "0002_safety")]

    operations = [migrations.RunPython(mark_sanctions_on_staff, migrations.RunPython.noop)]
