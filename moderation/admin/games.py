"""An administrator may be a player too, so no page here shows a deal."""

from django.contrib import admin

from games.models import Match, MatchSeat, OwnRound, Participant, Room, RoomMember, Round, Table, TableSeat
from games.models.challenges import Challenge, Entrant
from games.models.chat import Message
from games.models.inbox import Notice, Subscription
from games.models.ladder import Climb
from games.models.progress import ReviewedRound
from games.models.ranked import Board, RankedMatch, RankedResult, Rating, Standing, Ticket, Tie
from games.models.ranked_hour import RankedHour
from games.models.standings import MatchPoints, PointsTotal
from games.models.statistics import Career, Upload, UploadedRound
from moderation.admin.base import ReadOnlyAdmin, action
from moderation.services import tables

register = admin.site.register
BY_TABLE, BY_MATCH = ["=table__id"], ["=match__table__id"]

register([Board, Career, Climb, Notice, Rating, Standing, Ticket, Tie, Upload], ReadOnlyAdmin)
register([MatchPoints, PointsTotal, RankedHour], ReadOnlyAdmin)
register([Room, RoomMember], ReadOnlyAdmin)
register(Subscription, ReadOnlyAdmin, list_filter=["time_zone"])
register([TableSeat, Entrant], ReadOnlyAdmin, also_search=BY_TABLE)
register([MatchSeat, RankedMatch], ReadOnlyAdmin, also_search=BY_MATCH)
register(Participant, ReadOnlyAdmin, exclude=["seat"], also_search=BY_MATCH)
register(OwnRound, ReadOnlyAdmin, also_select=["participant__user"])
register(ReviewedRound, ReadOnlyAdmin, exclude=["habits"], also_select=["own__participant__user"])
register(RankedResult, ReadOnlyAdmin, also_select=["ranked__match"])
register(Challenge, ReadOnlyAdmin, exclude=["deals", "seed"])
register(Round, ReadOnlyAdmin, exclude=["play"], also_search=BY_MATCH)
register(UploadedRound, ReadOnlyAdmin, exclude=["play"])
register(Table, ReadOnlyAdmin, ordering=["-created_at"], actions=[action("close", "Close the table", tables.close)])
register(Match, ReadOnlyAdmin, also_search=BY_TABLE, actions=[action("void", "Void the ranked match", tables.void)])
register(Message, ReadOnlyAdmin, also_search=BY_TABLE, actions=[action("remove", "Remove", tables.remove_message)])
