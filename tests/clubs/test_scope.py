import pytest
from django.template import engines
from django.template.response import TemplateResponse
from django_scopes import ScopeError

from clubs.audit import record
from clubs.models import AuditEntry, Membership
from clubs.models.audit import AppendOnlyError
from clubs.scope import all_clubs, club_scope, club_view


def test_a_scope_shows_only_its_own_rows_and_no_scope_shows_none(club, other_club, owner):
    with club_scope(club):
        assert [row.user for row in Membership.objects.all()] == [owner]
        with all_clubs():
            assert Membership.objects.count() == 2
    with pytest.raises(ScopeError):
        Membership.objects.count()


def test_none_is_not_a_club():
    with pytest.raises(TypeError):
        club_scope(None)


@pytest.mark.parametrize(
    "write",
    [
        lambda row: row.save(),
        lambda row: row.delete(),
        lambda row: Membership.objects.create(club=row.club, user=row.user),
        lambda row: Membership.objects.bulk_create([row]),
    ],
)
def test_a_row_cannot_be_written_from_another_scope_or_from_none(club, other_club, guest, write):
    row = Membership(club=club, user=guest)
    with pytest.raises(ScopeError):
        write(row)
    with club_scope(other_club), pytest.raises(ScopeError):
        write(row)


def test_a_lazy_response_is_rendered_inside_the_scope(rf, club, other_club, owner):
    template = engines["django"].from_string("{{ members.count }}")
    view = club_view(lambda request: TemplateResponse(request, template, {"members": Membership.objects}))
    request = rf.get("/")
    request.user = owner
    assert view(request, club_slug=club.slug).content == b"1"


def test_a_club_sees_only_its_own_part_of_the_audit_log(club, other_club, owner):
    entries = [record(where, owner, "waved") for where in (club, other_club, None)]
    with club_scope(club):
        assert list(AuditEntry.objects.all()) == entries[:1]
    with all_clubs():
        assert list(AuditEntry.objects.all()) == entries[::-1]


def test_the_audit_log_only_grows(club, owner, member):
    entry = record(club, owner, "removed", member)
    with club_scope(club):
        rows = AuditEntry.objects.all()
        for change in (entry.save, entry.delete, rows.delete, lambda: rows.update(action="hugged")):
            with pytest.raises(AppendOnlyError):
                change()
        member.delete()
        assert rows.values_list("action", "target").get() == ("removed", None)
