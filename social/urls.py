from django.urls import path

from social.views import friends, invitations

club_patterns = [
    path("friends/<int:user_id>/", friends.change_friendship, name="friendship"),
    path("friends/<int:user_id>/pin/", friends.pin_page, name="friend_pin"),
    path("m/<slug:table_id>/friends/", friends.players_of_a_match, name="match_friends"),
    path("invite/<int:user_id>/table/", invitations.invite_to_table, name="invite_to_table"),
    path("invite/<int:user_id>/challenge/", invitations.invite_to_challenge, name="invite_to_challenge"),
    path("t/<slug:table_id>/invite/<int:user_id>/", invitations.invite_from_the_room, name="invite_from_room"),
    path("invitations/<slug:invitation_id>/", invitations.invitation_page, name="invitation"),
    path("invitations/<slug:invitation_id>/join/", invitations.join, name="join_invitation"),
    path("invitations/<slug:invitation_id>/decline/", invitations.decline, name="decline_invitation"),
]
urlpatterns = [
    path("friends/", friends.friends_page, name="friends"),
    path("friends/online/", friends.choose_seen_by, name="seen_by"),
    path("invitations/", invitations.cards, name="invitation_cards"),
]
