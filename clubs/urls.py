from django.urls import path

from clubs.views import directory, invites, people, pinned_notice, settings

urlpatterns = [
    path("clubs/", directory.directory, name="clubs"),
    path("clubs/new/", directory.found, name="club_found"),
    path("clubs/join/<slug:slug>/<slug:token>/", invites.invitation, name="club_invitation"),
]
club_patterns = [
    path("members/", people.member_list, name="club_members"),
    path("members/<int:user_id>/", people.change_member, name="club_member"),
    path("members/appoint/", people.appoint, name="club_appoint"),
    path("members/join/", people.join, name="club_join"),
    path("members/leave/", people.leave, name="club_leave"),
    path("members/requests/", people.request_list, name="club_requests"),
    path("members/requests/<int:user_id>/", people.answer_request, name="club_request"),
    path("members/invitations/", invites.invite_list, name="club_invites"),
    path("members/invitations/<int:invite_id>/revoke/", invites.revoke, name="club_revoke"),
    path("club-settings/", settings.edit, name="club_settings"),
    path("club-settings/notice/", pinned_notice.edit, name="club_notice"),
    path("club-settings/close/", settings.close, name="club_close"),
]
