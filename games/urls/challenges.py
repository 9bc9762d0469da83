from datetime import date

from django.urls import path, register_converter

from games.views import challenges, daily, inbox, new_challenge


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return str(value)


register_converter(DayConverter, "day")

club_patterns = [
    path("daily/", daily.daily_page, name="daily"),
    path("daily/play/", daily.play_daily, name="play_daily"),
    path("daily/past/", daily.daily_archive, name="daily_archive"),
    path("daily/<day:day>/", daily.daily_page, name="past_daily"),
    path("challenges/", challenges.challenge_list, name="challenges"),
    path("challenges/new/", new_challenge.new_challenge, name="new_challenge"),
    path("challenges/<slug:challenge_id>/", challenges.challenge_page, name="challenge"),
    path("challenges/<slug:challenge_id>/play/", challenges.play, name="play_challenge"),
    path("challenges/<slug:challenge_id>/decline/", challenges.decline, name="decline_challenge"),
    path("challenges/<slug:challenge_id>/end/", challenges.end, name="end_challenge"),
    path("challenges/<slug:challenge_id>/return/", challenges.return_match, name="return_match"),
    path("m/<slug:table_id>/<int:number>/challenge/", new_challenge.challenge_deal, name="challenge_deal"),
    path("m/<slug:table_id>/<int:number>/practise/", new_challenge.practise_deal, name="practise_deal"),
    path("t/<slug:table_id>/ghosts/", challenges.ghosts, name="ghosts"),
]
urlpatterns = [
    path("inbox/", inbox.inbox_page, name="inbox"),
    path("inbox/bell/", inbox.bell, name="inbox_bell"),
    path("inbox/mail/", inbox.choose_mail, name="inbox_mail"),
    path("inbox/unsubscribe/<str:token>/", inbox.unsubscribe, name="unsubscribe"),
]
