"""How much the tagger takes."""

from judging.formats.limits import MAX_PROSE_LENGTH

#: For one call or one file: some hundred hours of talk.
MAX_TEXTS = 50_000
MAX_TEXT_LENGTH = MAX_PROSE_LENGTH
#: Learning takes time in the cube of this. Beyond it, the last examples count.
MAX_EXAMPLES = 1_500
