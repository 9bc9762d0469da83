from allauth.account import views as allauth
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from accounts.decorators import registered_required
from accounts.views import blocks, confirmation, entrance, family, guest, language, moving, profile

# Only those of allauth's pages that the site uses, under allauth's names.
account_patterns = [
    path("signup/", entrance.signup, name="account_signup"),
    path("login/", entrance.login, name="account_login"),
    path("guest/", guest.whose_games, name="account_guest"),
    path("move/", moving.offer, name="account_move"),
    path("move/<str:token>/", moving.arrive, name="account_arrive"),
    path("logout/", entrance.logout, name="account_logout"),
    path("password/change/", registered_required(allauth.password_change), name="account_change_password"),
    # Where allauth sends somebody who has no password to change.
    path("password/set/", RedirectView.as_view(pattern_name="account_reset_password"), name="account_set_password"),
    path("password/reset/", entrance.password_reset, name="account_reset_password"),
    path("password/reset/done/", entrance.password_reset_done, name="account_reset_password_done"),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        entrance.password_reset_from_key,
        name="account_reset_password_from_key",
    ),
    path("email/", profile.change_address, name="account_email"),
    path("confirm-email/", profile.send_confirmation, name="account_send_confirmation"),
    re_path(r"^confirm-email/(?P<key>[-:\w]+)/$", confirmation.confirm_address, name="account_confirm_email"),
    path("settings/", profile.account_settings, name="account_settings"),
    path("family/", family.family_mode, name="family_mode"),
    path("preferences/", profile.preferences, name="preferences"),
    path("language/", language.choose_language, name="choose_language"),
    path("data/", profile.download_data, name="account_data"),
    path("delete/", profile.delete_account, name="account_delete"),
    path("block/<int:user_id>/", blocks.block, name="block"),
    path("unblock/<int:user_id>/", blocks.unblock, name="unblock"),
]

urlpatterns = [path("accounts/", include(account_patterns)), path("privacy/", profile.privacy, name="privacy")]
