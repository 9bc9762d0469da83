import accounts.models
import accounts.names
from django.db import migrations, models


def note_guests_resets(apps, schema_editor):
    apps.get_model("accounts", "FormerName").objects.filter(user__is_guest=True).update(as_guest=True)


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0005_merged_into'),
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.AddField(
            model_name='formername',
            name='as_guest',
            field=models.BooleanField(default=False, help_text='Guests share names, so others may still have it.'),
        ),
        migrations.AddField(
            model_name='user',
            name='has_namesake',
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AlterField(
            model_name='formername',
            name='key',
            field=models.TextField(db_index=True),
        ),
        migrations.AlterField(
            model_name='user',
            name='name_key',
            field=accounts.models.NameKeyField(db_index=True, editable=False),
        ),
        migrations.AlterField(
            model_name='user',
            name='username',
            field=models.CharField(db_index=True, max_length=40, validators=[accounts.names.check_spelling], verbose_name='name'),
        ),
        migrations.AddConstraint(
            model_name='formername',
            constraint=models.UniqueConstraint(fields=('user', 'key'), name='each_former_name_once'),
        ),
        migrations.AddConstraint(
            model_name='user',
            constraint=models.UniqueConstraint(condition=models.Q(('is_guest', False)), fields=('name_key',), name='one_account_a_name'),
        ),
        migrations.RunPython(note_guests_resets, migrations.RunPython.noop),
    ]
