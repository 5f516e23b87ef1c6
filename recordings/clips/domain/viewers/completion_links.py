"""The completion code and the link that send a viewer back to their recruitment platform, such as Prolific."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode

from botprize.base.errors import InputError
from recordings.models import Crowd, PanelId, Viewer

PROLIFIC_COMPLETION = "https://app.prolific.com/submissions/complete"
_PLACEHOLDER = re.compile(r"\{([\w.-]+)\}")


@dataclass(frozen=True)
class ReturnLink:
    code: str
    url: str
    is_recruited: bool
    is_from_prolific: bool


def after_finishing(crowd: Crowd, viewer: Viewer) -> ReturnLink:
    return return_link(crowd, viewer, crowd.completion_code, crowd.completion_url)


def after_screening(crowd: Crowd, viewer: Viewer) -> ReturnLink:
    return return_link(crowd, viewer, crowd.screen_out_code, crowd.screen_out_url)


def return_link(crowd: Crowd, viewer: Viewer, code: str = "", address: str = "") -> ReturnLink:
    return link_for(crowd, PanelId.objects.filter(viewer=viewer).first(), code, address)


def link_for(crowd: Crowd, platform_id: PanelId | None, code: str = "", address: str = "") -> ReturnLink:
    values = _placeholders(crowd, platform_id or PanelId())
    url = _PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe="") if found[1] in values else found[0], address)
    is_from_prolific = platform_id is not None and crowd.id_parameter == "PROLIFIC_PID"
    if is_from_prolific and code and not url:
        url = f"{PROLIFIC_COMPLETION}?{urlencode({'cc': code})}"
    return ReturnLink(code, url, is_recruited=platform_id is not None, is_from_prolific=is_from_prolific)


def check_address(crowd: Crowd, address: str) -> None:
    """A misspelt placeholder would send every viewer back without their id, and so unpaid."""
    for name in _PLACEHOLDER.findall(address):
        if name not in _placeholders(crowd, PanelId()):
            raise InputError(f"An address can hold {{id}}, {{study_id}} and {{session_id}}, but not {{{name}}}.")
    if re.search("[{}]", unquote(_PLACEHOLDER.sub("", address))):
        raise InputError("Write each placeholder in one pair of plain braces, as in ?pid={id}.")


def _placeholders(crowd: Crowd, platform_id: PanelId) -> dict[str, str]:
    ids = {"id": platform_id.person, "study_id": platform_id.panel_study, "session_id": platform_id.session}
    return {crowd.id_parameter: platform_id.person} | ids
