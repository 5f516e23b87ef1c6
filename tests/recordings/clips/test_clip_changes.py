"""Changing clips, their logs and the viewers' settings, also from pages that have gone stale."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from judging.domain.access import team
from judging.domain.actors import OPERATOR
from recordings.clips.domain import crowds
from recordings.models import Clip, Crowd, GameLog, Viewing
from tests.factories import open_round
from tests.pages import soup, text_of
from tests.recordings.crowds import clip_study, join
from tests.recordings.factories import signed_in
from tests.recordings.video.making import make_video

pytestmark = pytest.mark.usefixtures("media")
S = "/admin/studies/cup/"
BOX = {"left": 10, "top": 0, "width": 30, "height": 20}
MASK = [0.1, 0, 0.3, 0.2]
PLACES = {"hold_minutes": 30, "joins_limit": 600, "id_parameter": "PROLIFIC_PID"}


def form_on(response, selector):
    """What a browser would send."""
    sent = {}
    for field in soup(response).select(f"{selector} :is(input, select)[name]:not([type=file], [disabled] *)"):
        if field.name == "select":
            sent[field["name"]] = field.select_one("[selected]")["value"]
        elif field["type"] != "checkbox" or field.has_attr("checked"):
            sent[field["name"]] = field.get("value", "on" if field["type"] == "checkbox" else "")
    return sent


def page_of(clip):
    return f"{S}clips/{clip.match.key}/"


def apply(organiser, clip, **typed):
    form = form_on(organiser.get(page_of(clip)), "#disguise")
    return text_of(organiser.post(f"{page_of(clip)}disguise/", form | typed, follow=True))


def looks():
    return list(Clip.objects.values_list("muted", "mask"))


@pytest.mark.parametrize("chosen", [0, 1])
def test_masking_every_clip_leaves_the_sound_of_each_as_it_is(organiser, chosen):
    clip_study(each=1)
    Clip.objects.filter(pk=Clip.objects.first().pk).update(muted=True)
    for _ in range(2):
        apply(organiser, Clip.objects.all()[chosen], **BOX)
        assert looks() == [(True, MASK), (False, MASK)]


def test_muting_every_clip_leaves_their_masks_and_both_can_be_taken_back(organiser):
    clip_study(each=1)
    first, second = Clip.objects.all()
    Clip.objects.filter(pk=second.pk).update(mask=MASK)
    apply(organiser, first, muted="on")
    assert looks() == [(True, None), (True, MASK)]
    apply(organiser, first)
    assert looks() == [(True, None), (True, MASK)]
    apply(organiser, second, muted="", **dict.fromkeys(BOX, ""))
    assert looks() == [(False, None)] * 2


def test_a_script_that_masks_every_clip_unmutes_no_other(organiser):
    clip_study(each=1)
    Clip.objects.filter(pk=Clip.objects.last().pk).update(muted=True)
    organiser.post(f"{page_of(Clip.objects.first())}disguise/", BOX | {"everywhere": "on"})
    assert looks() == [(False, MASK), (True, MASK)]


def test_unseen_clips_can_be_masked_after_another_was_shown(organiser, client):
    study = clip_study()
    stale = {clip: form_on(organiser.get(page_of(clip)), "#disguise") for clip in Clip.objects.all()}
    join(client, study)
    first, second, third = Clip.objects.filter(viewings=None)
    said = text_of(organiser.post(f"{page_of(first)}disguise/", stale[first] | BOX, follow=True))
    assert ("no other clip was changed" in said, list(Clip.objects.filter(video=""))) == (True, [first])
    assert "2 videos are being made again" in apply(organiser, second, unseen="on", **BOX)
    assert list(Clip.objects.filter(video="")) == [first, second, third]


def test_a_new_clip_gets_its_players_mask_where_the_others_differ(api):
    clip_study()
    Clip.objects.update(mask=[0, 0, 0.5, 0.1])
    Clip.objects.filter(match__seats__player__name="Hazelwood0").update(mask=MASK)
    Clip.objects.filter(pk=Clip.objects.first().pk).update(mask=None)
    file = SimpleUploadedFile("new.mp4", make_video(seconds=1))
    api.post("/api/v1/studies/cup/clips/", {"player": "Hazelwood0", "file": file})
    assert Clip.objects.last().mask == MASK


def test_a_stale_button_on_a_clip_is_told_its_present_state(organiser, client):
    join(client, clip_study())
    page = page_of(Viewing.objects.get().clip)
    assert "cannot change" in text_of(organiser.post(f"{page}delete/", follow=True))
    organiser.post(f"{page}retire/")
    assert "already retired" in text_of(organiser.post(f"{page}retire/", follow=True))
    Clip.objects.update(video="", footage=None)
    assert "Show it again" not in text_of(organiser.get(page))
    assert "was erased" in text_of(organiser.post(f"{page}retire/?undo", follow=True))


def log_file(*seconds):
    return SimpleUploadedFile("log.csv", "\n".join(["time,event", *(f"{at},jump" for at in seconds)]).encode())


def test_an_analyst_attaches_shifts_and_removes_a_log_and_is_warned_while_it_misses_the_clip(client):
    analyst = signed_in(client, team.invite(clip_study(), "ada", "analyst", by=OPERATOR).user)
    page = page_of(Clip.objects.first())
    missed = soup(
        analyst.post(f"{page}log/", {"file": log_file(101, 105), "offset": 0}, follow=True, HTTP_REFERER=page)
    )
    assert ("from 101.0 to 105.0" in missed.select_one("#log .notice").text, missed.select(".success")) == (True, [])
    shifted = analyst.post(f"{page}log/", {"offset": -100}, follow=True, HTTP_REFERER=page)
    assert "2 events in this clip" in text_of(shifted)
    remove = soup(shifted).select_one("#log [data-confirm]")["action"]
    analyst.post(f"{page}log/", {"file": log_file(1), "offset": 0})
    assert "has been replaced" in text_of(analyst.post(remove, follow=True, HTTP_REFERER=page))
    analyst.post(soup(analyst.get(page)).select_one("#log [data-confirm]")["action"])
    assert not GameLog.objects.exists()


def test_the_api_warns_of_a_log_that_misses_its_clip_and_removes_it(api):
    study = clip_study()
    route = f"/api/v1/matches/{Clip.objects.first().match.key}/log/"
    assert api.post(route, {"file": log_file(1)}).json()["warning"] == ""
    assert "No event" in api.post(route, {"file": log_file(101)}).json()["warning"]
    assert [api.delete(route).status_code for _ in range(2)] == [204, 409]
    assert study.log.filter(action="log.removed").count() == 1


def settings_form(organiser):
    return form_on(organiser.get(f"{S}viewers/"), "#settings")


def stored(*names):
    return Crowd.objects.values_list(*names).get()


@pytest.mark.parametrize("button", ["rules", "admission"])
def test_either_button_saves_what_was_typed_in_both_parts(organiser, button):
    clip_study(is_open=False)
    organiser.post(f"{S}viewers/{button}/", settings_form(organiser) | {"clips_each": 3, "completion_code": "C0DE42"})
    assert stored("clips_each", "completion_code") == (3, "C0DE42")


def test_a_bad_field_saves_nothing_and_keeps_everything_typed(organiser):
    clip_study(is_open=False, must_watch=True)
    typed = {"clips_each": "3", "completion_code": "C0DE42", "completion_url": "panel", "excluding": "rushed"}
    sent = settings_form(organiser) | typed
    del sent["must_watch"]
    kept = form_on(refused := organiser.post(f"{S}viewers/rules/", sent), "#settings")
    assert ("Enter a valid URL" in text_of(refused), stored("clips_each")) == (True, (10,))
    assert typed.items() <= kept.items()
    organiser.post(f"{S}viewers/rules/", kept | {"completion_url": ""})
    assert stored("clips_each", "completion_code", "must_watch", "excluding") == (3, "C0DE42", False, ["rushed"])


def test_a_stale_page_undoes_no_other_windows_change_and_says_where_they_clash(organiser):
    study = clip_study()
    stale = settings_form(organiser)
    crowds.change_crowd(study, {"is_paused": True, "quota": 50}, by=OPERATOR)
    organiser.post(f"{S}viewers/admission/", stale | {"completion_code": "C0DE42"})
    assert stored("is_paused", "quota", "completion_code") == (True, 50, "C0DE42")
    refused = organiser.post(f"{S}viewers/admission/", stale | {"quota": 20})
    assert ("have finished” is now 50" in text_of(refused), stored("quota")) == (True, (50,))
    organiser.post(f"{S}viewers/admission/", form_on(refused, "#settings"))
    assert stored("is_paused", "quota", "completion_code") == (True, 20, "C0DE42")


def test_rules_that_locked_meanwhile_are_refused_and_the_typed_code_is_kept(organiser):
    study = clip_study(is_open=False)
    stale = settings_form(organiser)
    open_round(study, 1)
    refused = organiser.post(f"{S}viewers/rules/", stale | {"clips_each": 3, "completion_code": "C0DE42"})
    assert "locked when viewers were let in" in text_of(refused)
    organiser.post(f"{S}viewers/admission/", form_on(refused, "#settings"))
    assert stored("clips_each", "completion_code") == (10, "C0DE42")


def test_a_script_that_posts_one_part_changes_that_part_alone(organiser):
    clip_study(is_open=False, must_watch=True, screen_out_code="0UT7", needs_id=True)
    assert organiser.post(f"{S}viewers/admission/", PLACES | {"quota": 5}).status_code == 302
    assert stored("quota", "needs_id", "must_watch", "screen_out_code") == (5, False, True, "0UT7")
