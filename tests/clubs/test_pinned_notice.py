import pytest
from django.core.exceptions import ValidationError
from pytest_django.asserts import assertContains, assertNotContains

from clubs import members, pinned_notice
from clubs.models import AuditEntry, Sanction
from clubs.scope import club_scope
from moderation.services import reports

NOTICE = "Friday at 7. Bring <b>snacks</b>"
SHOWN = "Friday at 7. Bring &lt;b&gt;snacks&lt;/b&gt;"


def test_staff_pin_a_notice_and_take_it_down_and_both_are_audited(club, moderator, member, client_for):
    staff, reader = client_for(moderator), client_for(member)
    assert reader.post(club.url("club_notice"), {"notice": NOTICE}).status_code == 403
    for _ in range(2):
        staff.post(club.url("club_notice"), {"notice": NOTICE})
    assertContains(reader.get(club.url("home")), SHOWN)
    staff.post(club.url("club_notice"))
    assertNotContains(reader.get(club.url("home")), "Pinned notice")
    with club_scope(club):
        log = AuditEntry.objects.order_by("pk").values_list("actor", "code", "detail")
        assert list(log) == [(moderator.pk, "pinned_notice", NOTICE), (moderator.pk, "unpinned_notice", "")]


@pytest.mark.parametrize("typed", ["No turnips please", "x" * 501])
def test_a_refused_notice_stays_in_its_box(club, owner, client_for, typed):
    club.extra_words = "turnips"
    club.save()
    page = client_for(owner).post(club.url("club_notice"), {"notice": typed})
    assert page.context["form"].errors["notice"] and typed in page.text
    club.refresh_from_db()
    assert club.notice == ""


def test_family_mode_shows_it_only_in_a_club_that_one_has_joined(club, owner, member, outsider, client_for):
    pinned_notice.pin(club, owner, NOTICE)
    assertContains(client_for(outsider).get(club.url("home")), SHOWN)
    for child in (member, outsider):
        child.family_mode = True
        child.save()
    assertContains(client_for(member).get(club.url("home")), SHOWN)
    assertNotContains(client_for(outsider).get(club.url("home")), "snacks")


def test_a_report_of_the_club_keeps_the_notice_as_it_was(club, owner, member):
    pinned_notice.pin(club, owner, NOTICE)
    assert reports.file(club, member, None, "safety").evidence["notice"] == NOTICE


def test_a_mute_family_mode_the_hourly_limit_and_closing_each_stop_it(club, owner, moderator, monkeypatch):
    def refusal(actor):
        with pytest.raises(ValidationError) as raised:
            pinned_notice.pin(club, actor, "Another")
        return raised.value.code

    monkeypatch.setattr(pinned_notice, "PINS_AN_HOUR", 1)
    pinned_notice.pin(club, owner, NOTICE)
    with club_scope(club):
        Sanction.objects.create(club=club, user=moderator, kind="mute")
    assert refusal(moderator) == "muted"
    assert refusal(owner) == "too_many_notices"
    owner.family_mode = True
    assert refusal(owner) == "family_mode"
    members.close(club, owner)
    assert refusal(owner) == "club_closed"
