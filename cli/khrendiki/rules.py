"""`podarki khrendiki rules` and `score`, which need no search, and start without numba."""

import click

from podarki.cli.commands import Reply, command
from podarki.cli.document import Document, Headline, Table
from podarki.cli.files import INPUT, read_input
from podarki.cli.formats import cards_text
from podarki.cli.khrendiki.agreement import Agreement, agreement_options
from podarki.cli.khrendiki.terms import points_text, set_names
from podarki.cli.language import N_
from podarki.cli.render.terminal import telling_notices
from podarki.cli.rules import Section, rules_command
from podarki.solvers import khrendiki
from podarki.solvers.card_reader import check_deck, read_cards
from podarki.solvers.cards import JOKERS
from podarki.solvers.khrendiki import Score
from podarki.solvers.khrendiki.rules import Rules

SECTIONS = [
    Section(
        N_("The field"),
        N_(
            "Khrendiki-Mumuliki is for 2 to 8 players and a deck of 24 cards or more. Nine "
            "cards lie face down in a 3×3 field, cells 1 to 9 in reading order. The rest are "
            "the stock, and the hands start empty. A line is a row, column or diagonal of "
            "three face-up cards of one rank or one suit. The field is open when no card on "
            "it is face down."
        ),
        {N_("A line of hearts."): {"field": "7H QH 9H ? 8S ? KD ? 6C", "cells": [1, 2, 3]}},
    ),
    Section(
        N_("A turn of Khrendiki"),
        N_(
            "- flip 5: turn a face-down card. If a line then stands, take or pass. Otherwise "
            "the turn ends.\n"
            "- take: every card of every line goes to your hand. A line that is left stands "
            "for anyone.\n"
            "- beat 5 QH: when the field is open and no line stands, lay a card from your "
            "hand on a card of the field to make a line. You take the line and the covered "
            "card, and your own card comes back.\n"
            "- draw: when the field is open, take the stock's top card, unseen by the others. "
            "If you had no beat and now have one, beat with that card or pass. Otherwise the "
            "turn ends.\n"
            "- pass: when the stock is empty and the field is open.\n"
            "After a take or a beat the cells are refilled face down, and you act again. "
            "Neither is ever compulsory. The deal ends when everyone in a row has spent a "
            "whole turn on a pass."
        ),
        {
            N_("A jack from your hand on the middle card makes a line of jacks."): {
                "field": "JH 6S 9D KC 8D 7S AH QS JC",
                "cells": [1, 9],
                "better": 5,
                "cards": ["JS"],
            }
        },
    ),
    Section(
        N_("Khrendiki, Mumuliki and Nachainiki"),
        N_(
            "An ace counts 11, a king 4, a queen 3, a jack 2, a joker 1, and the others their "
            "pips. But jacks are Khrendiki, queens Mumuliki and kings Nachainiki: a triad of "
            "them counts five times its sum (30, 45, 60), and all four ten times (80, 120, "
            "160). The highest score wins the deal."
        ),
        {
            N_("A triad of Khrendiki, 30; and a four of Mumuliki, 120."): {
                "cards": ["JH JD JC", "QH QD QC QS"]
            }
        },
    ),
    Section(
        N_("The match and the mountain"),
        N_(
            "A match goes to 777, and the first seat moves on each deal. The last 100 points "
            "are the mountain: a total stops at its foot, 677, and from there the 100 must be "
            "scored in one deal. The third failed try costs 100 points. If several climb in "
            "one deal, the higher score wins."
        ),
    ),
    Section(
        N_("Jokers"),
        N_(
            "- A joker stands for any card in a line, but completes no set.\n"
            "- Who flips a joker goes on with his turn. Who flips both in a row wins the "
            "whole match at once.\n"
            "- pair 4: if you drew a joker and never beat with it, and the other lies face "
            "up, take that one and a face-up card touching it, and score 100 more."
        ),
        {N_("With a joker, each of these is a line."): {"cards": ["9H X1 9S", "6C KC X2"]}},
    ),
]

rules = rules_command(
    "khrendiki",
    Rules,
    SECTIONS,
    departures=N_(
        "- The essay ends a deal once the stock is gone and no line stands, yet forbids "
        "beating empty cells, which matters only after that. We play on until all have "
        "passed; ending=literal stops there.\n"
        "- Its supplement works the mountain out from the deck and the players. We keep "
        "100; mountain=auto follows the supplement.\n"
        "- It does not say whether one may draw while a card is face down, or pass the "
        "foot of the mountain without stopping. We allow neither; see draw and leap.\n"
        "- It only hints at the four sevens, so that rule is off.\n"
        "- It is silent on a line that was left, which we give to anyone. For a pair, we "
        "let either joker come first."
    ),
    house_rules={
        "jokers": N_("With 2, the deck has both jokers. --deck 38 and --deck 54 say the same."),
        "draw": N_("With any-time, a player may draw while cards are still face down."),
        "ending": N_(
            "With literal, the deal also ends as soon as the stock is empty, the field is open "
            "and no line stands."
        ),
        "four-sevens": N_(
            "With on, a player who turns all four sevens with four successive flips of one turn "
            "wins the match at once. With field, so does one whose flip leaves all four face up "
            "on the field."
        ),
        "mountain": N_(
            "The mountain's height. With auto, it is the deck's points without multipliers, "
            "divided by the number of players: 120 for two on 36 cards."
        ),
        "leap": N_("With on, a total that would reach the target wins, with no stop at the foot."),
        "target": N_("The total that wins the match. The mountain may be at most half of it."),
        "tries": N_("So many failed tries at the mountain cost one mountain."),
        "triad": N_("The multiplier of three jacks, queens or kings."),
        "four": N_("The multiplier of four jacks, queens or kings."),
    },
)


@command(
    'podarki khrendiki score "JH JD JC QH QD QC QS KH KD AS 10S"',
    details=N_("Any card of the 54 is accepted, unless --deck is given."),
)
@click.argument("source", type=INPUT, nargs=-1, required=True, metavar="CARDS")
@agreement_options
def score(source: tuple[str, ...], agreement: Agreement) -> Reply:
    text = read_input(source)
    with telling_notices() as notices:
        cards = read_cards(text, jokers=True, notices=notices)
    deck_source = click.get_current_context().get_parameter_source("deck")
    if deck_source is click.core.ParameterSource.DEFAULT:
        agreement = Agreement(52, agreement.rules)
    setup = agreement.setup(2, jokers=not set(JOKERS).isdisjoint(cards))
    check_deck(cards, setup.cards, whole=False)
    hand_score = khrendiki.score(cards, setup.rules)
    return Reply(_present(hand_score), hand_score.as_json(), setup.rules)


def _present(hand_score: Score) -> Document:
    rows = [
        [
            cards_text(item.cards),
            str(item.points),
            f"{set_names()[item.set]}, ×{item.multiplier}" if item.set else "",
        ]
        for item in hand_score.items
    ]
    return [Table("", [], rows, figures=[1]), Headline(points_text(hand_score.points))]
