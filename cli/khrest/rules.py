"""`podarki khrest rules`."""

from podarki.cli.language import N_
from podarki.cli.rules import Section, rules_command
from podarki.solvers.khrest import Rules

SECTIONS = [
    Section(
        N_("The cross"),
        N_(
            "Khrest is a patience: a Tower of Hanoi played with cards. Shuffle a deck of 36 "
            "and lay it face down in the centre. Around it are four empty sides: north, east, "
            "south and west. Whenever the centre's top card is face down, turn it."
        ),
        {
            N_("Three cards are laid, and the fourth is turned."): {
                "piles": [["KH", "7H"], [], [], ["9S"], ["JD"]],
                "stock": 32,
            }
        },
    ),
    Section(
        N_("How cards move"),
        N_(
            "- A move takes a top card from the centre to a side, or from a side to the "
            "centre. From side to side is two moves, and both must be legal.\n"
            "- A card fits on an empty place, or on a card of equal or higher rank. "
            "The ace is the lowest.\n"
            "- The two suits of one colour clash: hearts never lie directly on diamonds, nor "
            "clubs on spades, nor the other way round.\n"
            "- The centre is an empty place only when the stock is gone too.\n"
            "So 7♥ fits on 7♠ and on K♥, but not on 7♦ or 6♠."
        ),
        {
            N_("These fit: the top card is no higher, and does not clash."): {
                "cards": ["7S 7H", "KH 7H", "6C AD"]
            },
            N_("These do not: the suits clash, or the top card is higher."): {
                "cards": ["7D 7H", "KC 8S", "6S 7H"]
            },
        },
    ),
    Section(
        N_("How it is won"),
        N_(
            "Gather hearts in the north, diamonds in the east, clubs in the south and spades "
            "in the west, each from the king at the bottom to the ace on top. Until then, any "
            "suit may use any side. There is no redeal: if no moves can turn another card or "
            "win, the game is stuck."
        ),
        {
            N_("A won game, on a deck of twelve."): {
                "piles": [*([rank + suit for rank in "KQA"] for suit in "HDCS"), []],
                "stock": 0,
            }
        },
    ),
]

rules = rules_command(
    "khrest",
    Rules,
    SECTIONS,
    departures=N_(
        "Only in adding to it: the essay has one deck and four sides, and we allow any "
        "deck from 8 to 52 cards, and fewer sides. Its easier game is aces=wild."
    ),
    house_rules={
        "aces": N_(
            "With wild aces, rank does not matter when either card is an ace, so a pile may read "
            "6, A, K. Suits still clash."
        ),
        "sides": N_(
            "For research: 3 removes the west, and 2 the south too. The deck then lacks their "
            "suits: the usual one has 27 cards, or 18."
        ),
    },
)
