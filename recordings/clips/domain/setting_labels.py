"""What organisers call each of a crowd's settings. The Viewers page and the refusals use the same words."""

from judging.models import Study

LABELS = {
    "trial_size": "Clips shown side by side",
    "pairing": "Which players are compared",
    "lineups": "Players to compare, if you chose to list them",
    "playback": "How the clips play",
    "clips_each": "Clips for each viewer",
    "marking": "Let viewers mark botlike and humanlike moments",
    "must_watch": "Viewers must watch to the end before they answer",
    "height": "Picture size",
    "checks": "Attention checks for each viewer",
    "excluding": "Exclude a viewer who is flagged for",
    "checks_allowed": "Flag a viewer who fails more than this many attention checks",
    "least_share": "Flag a viewer who watches less than this much of most clips, in %",
    "uniform_from": "Flag a viewer who gives the same vote on this many clips",
    "quota": "Stop when this many viewers have finished",
    "is_paused": "Pause: let no new viewer join",
    "completion_code": "Completion code",
    "needs_id": "Refuse viewers who come without an id from the platform",
    "completion_url": "Send viewers to this address when they finish",
    "id_parameter": "Name of the viewer's id in the link",
    "screen_out_code": "Code for viewers who are screened out",
    "screen_out_url": "Address for viewers who are screened out",
    "hold_minutes": "Give an idle viewer's place to someone else after this many minutes",
    "joins_limit": "Let at most this many viewers join from one network address in ten minutes",
}
TRIAL_LABELS = LABELS | {
    "clips_each": "Trials for each viewer",
    "uniform_from": "Flag a viewer who gives one answer, or picks one side, in this many trials",
}


def label_of(study: Study, name: str) -> str:
    return (TRIAL_LABELS if study.protocol_spec.has_trials else LABELS).get(name, name)
