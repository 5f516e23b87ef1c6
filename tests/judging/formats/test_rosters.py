import pytest

from botprize.base.errors import InputError
from judging.formats.rosters import Entry, read_roster


@pytest.mark.parametrize(
    "content",
    [
        "Zoë, judge\nNA, Confederate\n007, BOTS, 1.0, slow; careful",
        "Zoë\tjudges\t\t\r\nNA\thuman\t\t\r\n\r\n007\tbot\t1.0\tslow; careful\r\n",
        "name,role,version,notes\nZoe\u0308,judge\nNA,human\n007,bot,1.0,slow; careful",
        'Spring\nRole;Notes;Name;Version\njudge;;Zoë;\nhuman;;NA;\nbot;"slow; careful";007;1.0'.encode("cp1252"),
    ],
)
def test_typed_pasted_and_uploaded_rosters_read_alike(content):
    assert read_roster(content, "The roster") == [
        Entry("Zoë", "judge"),
        Entry("NA", "human"),
        Entry("007", "bot", "1.0", "slow; careful"),
    ]


def test_a_column_of_nothing_but_digits_stays_text():
    assert read_roster("007, bot, 1.10", "The roster") == [Entry("007", "bot", "1.10")]


def test_people_named_like_a_column_or_a_role_are_still_people():
    assert read_roster("Name, judge\nBot, human", "The roster") == [Entry("Name", "judge"), Entry("Bot", "human")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Zoë, judge\n\nBo, bot\nZoe\u0308 , human", '"Zoë" is named twice, in row 1 and row 4'),
        ("Ada, judge\nBo, referee", 'row 2, column "role": "referee" .* Write judge, human or bot'),
        ("Ada\nBo", 'row 1, column "role": The cell is empty'),
        (", judge", 'row 1, column "name": The name is empty'),
        ("ICE, bot, v2, slow, careful", "row 1: .* has 5 cells"),
        ("Ada, judge\nname, role\nICE, bot", "row 1: this looks like data"),
        ("name, team\nAda, red", 'no column "role"'),
        ("name, role", "names nobody"),
        (" \n", "is empty"),
    ],
)
def test_a_bad_roster_is_told_where_and_why(content, message):
    with pytest.raises(InputError, match=f"^The roster.*{message}"):
        read_roster(content, "The roster")


def test_japanese_and_full_width_commas_part_the_cells_but_may_stand_in_a_name():
    assert read_roster("Ada, judge\n佐藤、judge\nICE，bot，2.1\n山田、太郎, human", "The roster") == [
        Entry("Ada", "judge"),
        Entry("佐藤", "judge"),
        Entry("ICE", "bot", "2.1"),
        Entry("山田、太郎", "human"),
    ]
    assert read_roster("佐藤、judge\n鈴木、human", "The roster") == [Entry("佐藤", "judge"), Entry("鈴木", "human")]


def test_every_slip_is_reported_at_once():
    with pytest.raises(InputError, match=r'row 1.*"jugde".*row 2.*"humn".*"Ada" is named twice'):
        read_roster("Ada, jugde\nBo, humn\nAda, bot", "The roster")
