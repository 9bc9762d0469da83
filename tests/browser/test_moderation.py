import json

from playwright.sync_api import expect

from tests.browser.test_clubs import assert_accessible
from tests.browser.test_lobby import flip, press

INSULT = "<img src=x onerror=alert(1)> you are hopeless"
REASON = "<b>Insults</b> in chat"
SET_UP = """
    import json
    from django.test import Client
    from accounts.models import User
    from clubs.members import admit, found
    from clubs.models import Club, Role
    from clubs.scope import club_scope
    from games.bots.profile import Profile
    from games.services.casual import CASUAL
    from games.services.tables import Setup, open_table

    users = [User.objects.create_user(f"Quarrel {name}") for name in ("Rita", "Troy", "Mona", "Olga")]
    users.append(User.objects.create_superuser("Quarrel Chief"))
    with club_scope(club := found(Club(name="Quarrel Club"), users[3])):
        for user, role in zip(users, [Role.MEMBER, Role.MEMBER, Role.MODERATOR]):
            admit(club, user, role)
        table = open_table(club, CASUAL, users[:2], Setup(bots=[Profile(1)], auto_start=True))
    clients = [Client() for _ in users]
    for client, user in zip(clients, users):
        client.force_login(user)
    print(json.dumps([table.url, club.url("mod"), [client.session.session_key for client in clients]]))
"""


def test_a_message_is_reported_mid_match_and_its_author_banned_while_the_others_play_on(full_site, visitor):
    table, mod, sessions = json.loads(full_site.shell(SET_UP))

    def enter(session, url, **options):
        page = visitor(**options)
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": full_site.url}])
        page.goto(url)
        return page

    here, other_process = full_site.urls
    rita, troy = enter(sessions[0], here + table), enter(sessions[1], other_process + table, phone=True)
    expect(troy.locator("[data-phase=playing]")).to_be_visible()
    press(troy, "Chat")
    troy.get_by_label("Message", exact=True).fill(INSULT)
    press(troy, "Send")

    if not rita.get_by_role("group", name="Messages").is_visible():
        press(rita, "Chat")
    press(rita, "Mute, block or report Quarrel Troy")
    with rita.expect_popup() as opened:
        rita.get_by_role("link", name="Report").click()
    expect(opened.value.get_by_text(INSULT)).to_be_visible()
    press(opened.value, "Send the report")
    expect(opened.value.get_by_text("Your report was sent")).to_be_visible()
    opened.value.close()
    rita.keyboard.press("Escape")

    mona = enter(sessions[2], here + mod, phone=True)
    mona.get_by_role("link", name="Quarrel Troy").click()
    expect(mona.locator(".reported")).to_contain_text(INSULT)
    assert_accessible(mona, "light")
    mona.get_by_role("textbox", name="In your own words").fill(REASON)
    press(mona, "Ban")
    expect(mona.get_by_text("All quiet")).to_be_visible()

    expect(troy.get_by_text("Watching", exact=True)).to_be_visible()
    notice = troy.locator(".own-notice")
    expect(notice).to_be_in_viewport()
    expect(notice).to_contain_text("You are banned in Quarrel Club until")
    expect(notice).to_contain_text(REASON)
    expect(notice.locator("time")).not_to_contain_text("UTC")
    if not troy.get_by_role("button", name="Close the chat").is_visible():
        press(troy, "Chat")
    press(troy, "Close the chat")  # which the notice must not cover

    expect(rita.locator(".own-notice")).to_contain_text("A moderator reviewed your report")
    rita.evaluate("document.activeElement.blur()")
    flip(rita)
    seats = full_site.shell(f"""
        from clubs.scope import all_clubs
        from games.models import Table
        from games.services.logs import look
        with all_clubs():
            print([bool(seat.bot) for seat in look(Table.objects.get(id={table.split("/")[-2]!r})).seats])
    """)
    assert seats.strip() == "[False, True, True]"

    mona.get_by_role("link", name="Audit log").click()
    entry = mona.get_by_role("listitem").filter(has_text="Quarrel Mona banned Quarrel Troy")
    expect(entry).to_contain_text(REASON)

    # Django's admin, with its scripts, under the site's Content-Security-Policy.
    chief = enter(sessions[4], f"{here}/mod/site/")
    expect(chief.get_by_text("Bot host: running")).to_be_visible()
    chief.get_by_role("link", name="All data").click()
    chief.get_by_role("link", name="Sanctions").click()
    chief.get_by_role("row").filter(has_text="Quarrel Troy").get_by_role("checkbox").check()
    chief.locator("select[name=action]").select_option("lift")
    chief.get_by_label("Reason:").fill("A second chance")
    chief.locator(".actions button").click()
    expect(troy.locator(".own-notice")).to_contain_text("Your ban in Quarrel Club was lifted")
