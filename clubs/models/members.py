import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubs.models.club import ClubOwned


class Role(models.TextChoices):
    OWNER = "owner", _("Owner")
    MODERATOR = "moderator", _("Moderator")
    MEMBER = "member", _("Member")


class Membership(ClubOwned):
    """Everybody belongs to the default club, so it has rows only for its moderators."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER.value)
    joined = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["club", "user"], name="one_membership_each"),
            models.UniqueConstraint(fields=["club"], condition=models.Q(role="owner"), name="one_owner_a_club"),
        ]


class JoinRequest(ClubOwned):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_join_request_each")]


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Invite(ClubOwned):
    """A link that lets whoever has it join. Revoking one deletes it."""

    token = models.CharField(max_length=32, unique=True, default=new_token)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True)
    uses = models.PositiveIntegerField(default=0)

    def get_absolute_url(self) -> str:
        return reverse("club_invitation", args=[self.club.slug, self.token])

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()
