"""The headers and fixed words that people use, as keywords: in lower case, with only letters and digits."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _naming(text: str) -> frozenset[str]:
    return frozenset(word + ending for word in text.split() for ending in ("", "s", "id", "name", "no", "number"))


#: The other headings that each role's column may have. A column with the role's own name takes precedence.
SYNONYMS = {
    "judge": _naming("judge rater participant respondent observer viewer evaluator assessor annotator voter subject")
    | _words("guesser worker workerid prolificid prolificpid"),
    "player": _naming("player character agent target opponent contestant candidate bot avatar") | _words("ratee"),
    "kind": _words("type playertype playerkind charactertype characterkind agenttype opponenttype targettype")
    | _words("truth groundtruth actual truekind truetype identity humanorbot botorhuman humanbot ishuman isbot"),
    "measure": _words("metric assessment measuretype"),
    "value": _words("score answer response humanness humanlikeness believability judgement judgment"),
    "rating": _words("ratings humannessrating"),
    "vote": _words("votes guess verdict votedhuman"),
    "fpa": _words("firstperson"),
    "tpa": _words("thirdperson"),
    "match": _naming("match game clip video sitting session trial"),
    "context": _words("condition map mapname scenario environment"),
    "round": _words("roundno roundnumber"),
    "experience": _words("judgeexperience raterexperience yearsofexperience"),
    "judge_group": _words("ratergroup viewergroup participantgroup"),
    "reason": _words("reasons why comment comments remark remarks explanation"),
    "version": _words("botversion playerversion"),
    "notes": frozenset[str](),
    "simulated": frozenset[str](),
}
ROLES = tuple(SYNONYMS)
#: The roles that only a table of choices has. Their other headings are in `choices/headings.py`.
CHOICE_ROLES = ("a", "b", "choice", "a_kind", "b_kind", "a_clip", "b_clip", "trial", "scene", "winner", "loser", "tie")
#: What --value may say that a cell in a column of choices means.
CHOICE_MEANINGS = {"a": "a", "first": "a", "left": "a", "b": "b", "second": "b", "right": "b"}
CHOICE_MEANINGS |= {"tie": "tie", "name": "name"}
#: Roles of the columns that hold answers. All but `value` also say something of the measure.
ANSWER_ROLES = ("value", "rating", "vote", "fpa", "tpa")

#: These name the judge only where a row is one judge's answers. The earliest is preferred.
RESPONDENT = ("emailaddress", "email", "username", "yourname", "whatisyourname", "name", "nickname", "token", "id")
#: Headings that suggest a table with a row for each judgement, but could also be players' names.
PLAYER_HINTS = _naming("system model algorithm method stimulus controller policy item entrant") | _words("stimuli")
VALUE_HINTS = _words("scores answers responses values result results mos naturalness realism humanlike likert")
#: Columns that say what kind of trial or screen a row stands for.
ROW_TYPES = ("trialtype", "itemtype", "questiontype", "task", "display", "block", "phase")
#: Headers that show that votes were cast on recordings.
THIRD_PERSON = _naming("clip video viewer")
#: Rows and columns that are worked out from the answers.
SUMMARIES = _words(
    "mean means average averages avg median total totals subtotal stdev stddev deviation variance overall minimum "
    "maximum totalscore meanscore averagescore mittelwert durchschnitt summe gesamt standardabweichung moyenne "
    "médiane promedio média gemiddelde totaal totale 平均 平均値 合計"
)
#: These may stand beside a summary's name, as in "Grand total".
SUMMARY_QUALIFIERS = _words(
    "score scores rating ratings vote votes value values humanness grand standard dev error err weighted column row "
    "of per the judges raters players bots humans"
)
#: These could be a name or initials, so it takes more than the word to make them summaries.
SHORT_SUMMARIES = _words("sum sd se std count all n min max")
#: Columns of a wide sheet that are about the judge or the row, though they may hold small numbers.
BACKGROUND = _words(
    "age gender sex consent country language group order date time timestamp duration index row unnamed0 no nr "
    "note notes totalscore"
) | frozenset(RESPONDENT)

KINDS = dict.fromkeys(_words("human humans h person confederate"), "human") | dict.fromkeys(
    _words("bot bots b machine computer ai npc"), "bot"
)
TRUTHS = dict.fromkeys(_words("yes y true t"), True) | dict.fromkeys(_words("no n false f"), False)
FLAGS = TRUTHS | dict.fromkeys(("1", "1.0", "1,0"), True) | dict.fromkeys(("0", "0.0", "0,0"), False)
UNSURE = _words(
    "unsure notsure imnotsure dontknow idontknow donotknow idonotknow dk canttell icanttell cannottell cantsay "
    "undecided uncertain noidea"
)

#: The words that mark a row as the header. Those that also occur as values in cells are left out.
HEADER_WORDS = frozenset({role.replace("_", "") for role in ROLES}.union(*SYNONYMS.values(), RESPONDENT)) - _words(
    "bot bots rating ratings fpa tpa firstperson thirdperson"
)
