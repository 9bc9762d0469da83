from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import blocks
from accounts.decorators import PlayerRequest
from accounts.models import User


@require_POST
@login_required
def block(request: PlayerRequest, user_id: int) -> HttpResponse:
    other = get_object_or_404(User, pk=user_id, deleted_at=None)
    try:
        blocks.block(request.user, other)
        messages.success(request, _("You blocked %(name)s. They won’t be told.") % {"name": other.shown_name})
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return go_back(request)


@require_POST
@login_required
def unblock(request: PlayerRequest, user_id: int) -> HttpResponse:
    other = get_object_or_404(User, pk=user_id)
    if other.pk in blocks.blocked_ids(request.user):
        blocks.unblock(request.user, other)
        messages.success(request, _("You unblocked %(name)s.") % {"name": other.shown_name})
    return go_back(request)


def go_back(request: PlayerRequest) -> HttpResponse:
    url = get_next_redirect_url(request) or ""
    return redirect(url if url.startswith(("/", "http")) else "account_settings")
