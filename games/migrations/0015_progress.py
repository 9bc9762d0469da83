"""Adds what a player's progress is read from, and the rungs that they skipped."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('clubs', '0004_allowed_words'),
        ('games', '0014_standings_of_stored_matches'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='climb',
            name='skipped',
            field=models.JSONField(blank=True, default=list, help_text='The levels below that which they have not beaten.'),
        ),
        migrations.AddField(
            model_name='climb',
            name='tried',
            field=models.PositiveSmallIntegerField(default=0, help_text='The highest that they have played. It stays open.'),
        ),
        migrations.CreateModel(
            name='ReviewedRound',
            fields=[
                ('own', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='reviewed', serialize=False, to='games.ownround')),
                ('ended_at', models.DateTimeField()),
                ('week', models.DateField(help_text='Its Monday, in the club’s time zone.')),
                ('void', models.BooleanField(default=False)),
                ('bests_key', models.CharField(blank=True, help_text='Names its rules. Empty if it sets no best.', max_length=160)),
                ('points', models.SmallIntegerField()),
                ('cards', models.PositiveSmallIntegerField(help_text='Played to the foundations.')),
                ('duration_ms', models.PositiveIntegerField()),
                ('call_ms', models.PositiveIntegerField(blank=True, help_text='The duration, if they called Nertz.', null=True)),
                ('cards_per_minute', models.FloatField()),
                ('plays', models.PositiveSmallIntegerField(help_text='To the foundations, or from the nertz pile.')),
                ('reaction_ms', models.PositiveIntegerField(blank=True, help_text='The median wait of those plays.', null=True)),
                ('habits', models.JSONField(blank=True, default=dict, help_text='Secret while its match is sealed: it names cards.')),
                ('club', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clubs.club')),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'indexes': [models.Index(fields=['user', '-ended_at'], name='latest_rounds'), models.Index(fields=['user', 'bests_key', '-points'], name='best_points'), models.Index(fields=['user', 'bests_key', 'call_ms'], name='best_call'), models.Index(fields=['user', 'bests_key', '-cards_per_minute'], name='best_speed'), models.Index(fields=['user', 'bests_key', 'reaction_ms'], name='best_reaction')],
            },
        ),
    ]
