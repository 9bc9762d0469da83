import django.db.models.deletion
import django.utils.timezone
import games.models.tables
from django.conf import settings
from django.db import migrations, models


def give_running_tables_rooms(apps, schema_editor):
    """A table's code becomes its room's. The match before a rematch joins that room, so that its players still meet."""
    Table, Room, RoomMember = (apps.get_model("games", name) for name in ("Table", "Room", "RoomMember"))
    for table in Table.objects.filter(kind_name="casual").exclude(status="finished"):
        room = Room.objects.create(
            club_id=table.club_id, code=table.code, owner_id=table.host_id, evening_began_at=table.created_at
        )
        tables = [table.previous, table] if table.previous else [table]
        for number, one in enumerate(tables, 1):
            Table.objects.filter(pk=one.pk).update(room=room, number=number)
        for user_id in {seat.user_id for one in tables for seat in one.seats.all()} - {None}:
            RoomMember.objects.create(club_id=table.club_id, room=room, user_id=user_id)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table while checks on it are pending


class Migration(migrations.Migration):

    dependencies = [
        ('clubs', '0004_allowed_words'),
        ('games', '0008_seat_successor'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='RoomMember',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('in_line_since', models.DateTimeField(blank=True, help_text='While they wait for the next free seat.', null=True)),
            ],
        ),
        migrations.AddField(
            model_name='table',
            name='number',
            field=models.PositiveIntegerField(default=1, help_text='Among its room’s tables.'),
        ),
        migrations.CreateModel(
            name='Room',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(default=games.models.tables.new_table_id, editable=False, max_length=12, unique=True)),
                ('link_replaced_at', models.DateTimeField(blank=True, null=True)),
                ('code', models.CharField(blank=True, editable=False, max_length=6, null=True, unique=True)),
                ('name', models.CharField(blank=True, max_length=40)),
                ('evening_began_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('used_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now, help_text='When a table of it last changed.')),
                ('club', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clubs.club')),
                ('named_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='table',
            name='room',
            field=models.ForeignKey(blank=True, db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='tables', to='games.room'),
        ),
        migrations.AddConstraint(
            model_name='table',
            constraint=models.UniqueConstraint(fields=('room', 'number'), name='one_next_table'),
        ),
        migrations.AddField(
            model_name='roommember',
            name='club',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clubs.club'),
        ),
        migrations.AddField(
            model_name='roommember',
            name='room',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='members', to='games.room'),
        ),
        migrations.AddField(
            model_name='roommember',
            name='user',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddConstraint(
            model_name='roommember',
            constraint=models.UniqueConstraint(fields=('room', 'user'), name='each_room_member_once'),
        ),
        migrations.RunPython(give_running_tables_rooms, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name='table',
            name='code',
        ),
        migrations.RemoveField(
            model_name='table',
            name='previous',
        ),
    ]
