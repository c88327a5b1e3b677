"""Every reader of users' text, with samples to mutate. For the properties, and for a fuzzer."""

from podarki.solvers import khrendiki, khrest
from podarki.solvers.card_reader import read_cards
from podarki.solvers.chess import Pgn, Position, read_move, read_pgn
from podarki.solvers.chess.notation import read_banks, read_dice
from podarki.solvers.chess.pgn import PgnFile
from podarki.solvers.khrest.deal_lists import read_deals
from podarki.solvers.khrest.notation import read_seen
from podarki.solvers.records import PodarkiError

DEAL = "KD KC AD KH KS AS AH AC"
FEN = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"
GAME = f"""[Event "Кубок "А" 2"]
[Stochastic "v2"]
[Rules "fine=5"]
[FEN "{FEN}"]
[Banks "20,20"]

{{First.}} 1. ed!? ± {{[%dice 1,3] [%clk 0:01:00]}} (1. b8(N) {{or}} $2 ; so
) 1... -- {{[%dice 2,1] [%buy Лa7] [%bids 9]}}
% note
2 b8(К) {{[%dice 1,4]}} ; fine
1:0

1. e4 {{[%dice 6,1]}} *
"""


def read_and_annotate(source):
    """Whatever game is read is also written back, and then reads the same."""
    written = PgnFile(source).written(1)
    text = written.annotated({"Annotator": "podarki"}, ["[%luck 0] a note"])
    try:
        again = read_pgn(text)
    except PodarkiError as error:
        raise AssertionError(text) from error
    assert (again.start, again.rolls) == (written.game.start, written.game.rolls)
    return list(Pgn(source))


def of_text(read):
    return lambda source: read(
        source if isinstance(source, str) else source.decode("utf-8", "replace")
    )


READERS = {
    "pgn": (read_and_annotate, [GAME]),
    "fen": (of_text(Position.from_fen), [f'[FEN "{FEN}"]', f'{FEN[:-4]} bm e6; id "a";']),
    "chess move": (of_text(lambda text: read_move(Position.from_fen(FEN), text)), ["b:a8(Ф)×"]),
    "dice": (of_text(read_dice), ["6:1"]),
    "banks": (of_text(read_banks), ["12, 0"]),
    "rules": (of_text(lambda text: khrest.Rules.parse(text.split())), ["aces=wild sides=2"]),
    "cards": (lambda source: read_cards(source, jokers=True), ["1. K♥, дама пик 10d X1 # so"]),
    "deck": (of_text(khrest.read_deck), ["A,2,10:HD"]),
    "khrest position": (read_seen, ["Title\nN: KH; центр: 7S\nstock: 6D ?"]),
    "khrest moves": (khrest.read_moves, ["1. 9H-N дама пик на юг\n KD 2 | KD-C"]),
    "deals": (
        lambda source: list(read_deals(source)),
        [f'#,deal,note\n1,{DEAL},"a\n""b"""\n#2,{DEAL},\nTotal,2,', f"Mine\nGame #1: {DEAL}"],
    ),
    "khrendiki position": (
        khrendiki.read_position,
        ["field: 6D 8D AD / ? 9S 7H / 8C ? KH\nme: QS*; opponent: JC, ? # x\nturn: flip 1"],
    ),
    "khrendiki action": (of_text(khrendiki.read_action), ["бить 5 Дч"]),
}
