from django.db import migrations, models
from django.db.models import F, Q


def note_who_could_read(apps, schema_editor):
    """Nothing says when a table was listed, so all that was said in a listed waiting room is kept to its people."""
    messages = apps.get_model("games", "Message")._base_manager
    messages.filter(Q(table__public=True) | Q(table__kind_name="ranked"), club__listed=True).update(public=True)
    before_the_deal = Q(table__match=None) | Q(created_at__lt=F("table__match__started_at"))
    early = messages.filter(before_the_deal, table__public=True)
    seats = apps.get_model("games", "TableSeat")._base_manager.exclude(user=None)
    for table_id in set(early.values_list("table", flat=True)):
        said = early.filter(table=table_id)
        people = {*said.values_list("author", flat=True), *seats.filter(table=table_id).values_list("user", flat=True)}
        said.update(readers=sorted(people))


class Migration(migrations.Migration):
    dependencies = [("games", "0005_seats_without_people")]

    operations = [
        migrations.AddField(
            model_name="message",
            name="public",
            field=models.BooleanField(
                default=False, editable=False, help_text="Said at a table that admitted strangers."
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="readers",
            field=models.JSONField(
                editable=False,
                help_text="If its table was listed later: the ids of those who were there before.",
                null=True,
            ),
        ),
        migrations.RunPython(note_who_could_read, migrations.RunPython.noop),
    ]
