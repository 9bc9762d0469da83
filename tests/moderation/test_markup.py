from django.utils.html import escape

from accounts.models import SiteSettings
from clubs.models import Club
from moderation.services import sanctions
from tests.moderation.steps import case_about, running_table, say

MARKUP = "\"'><img src=x id=markup>"


def test_names_chat_and_reasons_made_of_markup_stay_text_on_every_page(
    client_for, club, moderator, member, troll, administrator
):
    """No form accepts such a name, so they are written straight to the database."""
    for number, user in enumerate([moderator, member, troll]):
        user.username = f"{MARKUP}{'xyz'[number]}"
        user.save()
    Club.objects.filter(pk=club.pk).update(name=MARKUP, description=MARKUP)
    club.refresh_from_db()
    SiteSettings(notice=MARKUP).save()
    table = running_table(club, troll, member)
    message = say(table, troll, MARKUP)
    cases = [case_about(troll, club, member, "name", note=MARKUP, table=table, message=message)]
    cases.append(case_about(None, club, member, note=MARKUP))
    refused, waiting = (sanctions.impose(club, moderator, troll, kind, MARKUP) for kind in ("mute", "ban"))
    for sanction in (refused, waiting):
        sanctions.appeal(sanction, troll, MARKUP)
    sanctions.uphold(refused, moderator, MARKUP)

    Club.objects.filter(pk=club.pk).update(extra_words=MARKUP)

    staff = [club.url(route) for route in ("mod", "mod_players", "mod_tables", "mod_words", "mod_log")]
    staff += [f"{url}?q={MARKUP}" for url in staff] + [case.get_absolute_url() for case in cases]
    staff += [club.url("mod_player", troll.pk), club.url("mod_table", table.id), "/mod/site/", "/mod/site/log/"]
    pages = {
        administrator: [*staff, "/admin/accounts/user/", f"/admin/accounts/user/{troll.pk}/change/"],
        troll: [
            "/standing/",
            f"/standing/{waiting.pk}/appeal/",
            f"/standing/{waiting.pk}/report/",
            club.url("notices"),
            club.url("home"),
            table.url,
        ],
        member: ["/standing/", f"{club.url('report')}?message={message.pk}", club.url("chat", table.id)],
    }
    for user, urls in pages.items():
        browser = client_for(user)
        for url in urls:
            text = browser.get(url).text
            assert escape(MARKUP) in text and "<img src=x" not in text, url
