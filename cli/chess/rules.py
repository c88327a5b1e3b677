"""`podarki chess rules`."""

from podarki.cli.language import N_
from podarki.cli.rules import Section, rules_command
from podarki.solvers.chess.rules import Rules

SECTIONS = [
    Section(
        N_("The dice and the bank"),
        N_(
            "The pieces move as in chess, but two dice are rolled first. You choose one die "
            "to name the piece: 1 pawn, 2 knight, 3 bishop, 4 rook, 5 queen, 6 king. The other "
            "is the resource.\n"
            "- A move's length is the squares that it travels. A knight's move is always 3; "
            "castling is a king's move of 4 (short) or 5 (long), and is barred out of, through "
            "or into attack.\n"
            "- The length may be at most the resource plus your bank, which starts at 0. "
            "What is left is your new bank. So with 6:1, e2-e4 banks 4.\n"
            "- You may pass only if the dice allow no move, or if each would lower your bank. "
            "A pass leaves the bank as it was.\n"
            "- Only the very next roll may capture en passant."
        ),
        {
            N_("The 1 names a pawn. Its move takes 2 of the 6, and 4 go to the bank."): {
                "men": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
                "dice": [1, 6],
                "better": [12, 28],
            }
        },
    ),
    Section(
        N_("Version 1"),
        N_(
            "Check and mate have no force: a king may stay in attack, or step into it. "
            "Capturing the king wins. Doubles are not special, and there is no stalemate, "
            "repetition or fifty-move rule."
        ),
        {
            N_("The 5 names the queen, and the 3 is enough to take the king."): {
                "men": "rnbqkbnr/1pppp1pp/p4p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR",
                "checks": "k",
                "dice": [5, 3],
                "better": [39, 60],
            }
        },
    ),
    Section(
        N_("Version 2"),
        N_(
            "- No move may leave your king in check, unless it captures the other king.\n"
            "- Checkmate wins, whatever the dice and the banks. So does capturing a king that "
            "was left in check. Bare kings are a draw; a stalemated player passes.\n"
            "- A double earns another roll, unless your move leaves the other king in check.\n"
            "- Instead of using the dice, you may announce any legal move and buy it. Its "
            "price is the piece's number, plus the length, plus the number of any piece "
            "captured. Your bank must cover it.\n"
            "- In check you must play a way out, or announce one if you can afford it."
        ),
    ),
    Section(
        N_("The auction and offers"),
        N_(
            "- If the opponent lets an announced move go, its price is written off. Or he "
            "bids more than the price, and you raise in turn until one of you yields.\n"
            "- The last bidder pays his bid to the other. If that is you, the move is played; "
            "if not, you lose the roll. With banks of 20 and a price of 12, bids of 13 and 14 "
            "leave you 6 and him 34, and you move.\n"
            "- A bid above one's bank is void: the bidder has yielded, and is fined.\n"
            "- The opponent may offer a sum for a dice move to be given up. You may always "
            "refuse, and in check you must."
        ),
    ),
]

rules = rules_command(
    "chess",
    Rules,
    SECTIONS,
    departures=N_(
        "- One sentence of the essay has the loser of an auction pay, but its examples "
        "do not. We follow the examples: the last bidder pays.\n"
        "- After a bid above one's bank it leaves the move with the mover, who could then "
        "win any auction for a fine. With us, whoever overbids has yielded.\n"
        "- It does not say plainly whether the bank lengthens every move, or when one may "
        "pass; see bank and pass.\n"
        "- These are our readings too: castling is barred out of, through and into attack; "
        "a pass forfeits en passant; a check ends the turn even after a double; a "
        "purchase loses the dice; a stalemated player passes; bare kings are a draw."
    ),
    house_rules={
        "bank": N_(
            "With castling-only, the bank still grows, but lengthens no move except castling."
        ),
        "pass": N_("With free, you may pass on any roll, except in check in version 2."),
        "fine": N_("What a bid above one's bank costs. No bank falls below 0."),
        "doubles": N_("With off, a double earns no other roll in version 2 either."),
        "price": N_("The percentage of its usual price that a move costs, rounded up."),
    },
)
