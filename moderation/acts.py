from django.db import models


class Act(models.TextChoices):
    """What moderation writes in the audit log. A label reads between two people, unless it is in `SENTENCES`."""

    WARNED = "warned", "warned"
    MUTED = "muted", "muted"
    BARRED = "barred", "barred from ranked play"
    BANNED = "banned", "banned"
    REFUSED_NAME = "refused_name", "refused the name of"
    RESET_NAME = "reset_name", "reset the name of"
    REMOVED_PLAYER = "removed_player", "removed from a table"
    LIFTED = "lifted", "lifted a %(kind)s for"
    REFUSED_APPEAL = "refused_appeal", "denied the appeal of"

    CLAIMED_CASE = "claimed_case", "claimed case %(case)d"
    TOOK_OVER_CASE = "took_over_case", "took over case %(case)d"
    RELEASED_CASE = "released_case", "released case %(case)d"
    CLOSED_CASE = "closed_case", "closed case %(case)d"

    REMOVED_MESSAGE = "removed_message", "removed a message by"
    CLOSED_TABLE = "closed_table", "closed table %(table)s"
    VOIDED_MATCH = "voided_match", "voided match %(table)s"
    ADDED_WORDS = "added_words", "added words to the word list"
    REMOVED_WORDS = "removed_words", "removed words from the word list"
    ALLOWED_WORDS = "allowed_words", "allowed words"
    STOPPED_ALLOWING_WORDS = "stopped_allowing_words", "stopped allowing words"

    OPENED_REGISTRATION = "opened_registration", "opened registration"
    CLOSED_REGISTRATION = "closed_registration", "closed registration"
    PUT_UP_NOTICE = "put_up_notice", "put up a notice"
    TOOK_DOWN_NOTICE = "took_down_notice", "took down the notice"
    MADE_RESET_LINK = "made_reset_link", "made a password reset link for"
    REMOVED_PIN = "removed_pin", "removed the family PIN of"
    MADE_ADMINISTRATOR = "made_administrator", "made an administrator of"
    DISMISSED_ADMINISTRATOR = "dismissed_administrator", "took the administrator’s role from"
    DELETED_ACCOUNT = "deleted_account", "deleted the account of"


# By the code of any app's act: how it reads when the player's name doesn't simply come last.
SENTENCES = {
    "barred": "barred {} from ranked play",
    "removed_player": "removed {} from a table",
    "refused_name": "refused {}’s name",
    "reset_name": "reset {}’s name",
    "refused_appeal": "denied {}’s appeal",
    "removed_pin": "removed {}’s family PIN",
    "made_administrator": "made {} an administrator",
    "dismissed_administrator": "removed {} as an administrator",
    "declined": "declined {}’s request to join",
    "promoted": "made {} a moderator",
    "demoted": "removed {} as a moderator",
    "removed_pad_names": "removed the names on {}’s score pad",
}
