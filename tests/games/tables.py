"""Real tables, for any test that has the database."""

from clubs.scope import club_scope
from games.kinds import KINDS
from games.services.tables import Setup, open_table


def table_for(club, *users, kind="casual", public=False, **setup):
    with club_scope(club):
        return open_table(club, KINDS[kind], users, Setup(**setup), public=public)
