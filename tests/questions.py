"""A ballot with every type of question, as a design file would give it."""

SCALE = {"key": "rating", "text": "How human?", "low": 1, "high": 7, "low_label": "a bot", "high_label": "a person"}
SLIDER = {"key": "skill", "type": "slider", "text": "How skilled?", "cant_tell": True}
MOOD = {"key": "mood", "type": "scale", "text": "Your mood?", "low": -1, "high": 1, "about": "match"}
MOOD |= {"labels": ["Worse", "The same", "Better"], "required": False}
STYLE = {"key": "style", "type": "options", "text": "Which style?", "options": ["Rusher", "<b>Camper</b>"]}
WHY = {"key": "reason", "text": "Why this one?"}
EVERY_TYPE = [SCALE, SLIDER, STYLE, WHY, MOOD]
#: A valid form for two seats.
FILLED_IN = {
    "rating-1": "7", "skill-1": "0", "style-1": "Rusher", "reason-1": "Quick.\r\nToo quick.",
    "rating-2": "1", "skill-2": "cant-tell", "style-2": "<b>Camper</b>", "reason-2": "",
    "mood": "-1",
}  # fmt: skip
