from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models, widgets


class C(BaseConstants):
    NAME_IN_URL = "ballots"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 10


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    rating_1 = models.IntegerField(choices=list(range(5)), widget=widgets.RadioSelect)
    rating_2 = models.IntegerField(choices=list(range(5)), widget=widgets.RadioSelect)
    reason = models.LongStringField(blank=True)


class Ballot(Page):
    form_model = "player"
    form_fields = ["rating_1", "rating_2", "reason"]


page_sequence = [Ballot]
