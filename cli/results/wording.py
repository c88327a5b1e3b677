"""Words for the essay's claims, for what is measured to test them, and for the results' errors."""

from collections.abc import Callable
from typing import NamedTuple

from podarki.cli.text.formats import fill
from podarki.cli.text.language import N_, _
from podarki.cli.text.records import Fields, Wording

GAME_NAMES = {"khrest": N_("Khrest"), "khrendiki": N_("Khrendiki"), "chess": N_("Stochastic chess")}
ACES = {"strict": N_("strict aces"), "wild": N_("wild aces")}


class ClaimWords(NamedTuple):
    quotation: str
    """The essay's own words, in every language."""
    statement: str
    method: str


CLAIMS = {
    "won-with-strict-aces": ClaimWords(
        "Но, уверяю вас, что можно сложить и так. Проверено.",
        N_("It can be won without wild aces."),
        N_(
            "The solver, which knows the order of the stock, plays numbered deals, and each "
            "solution is replayed on the rules. The player safe sees only the face-up cards."
        ),
    ),
    "hard-with-strict-aces": ClaimWords(
        "Без них сложить «Хрест» крайне затруднительно.",
        N_("Without wild aces it is extremely hard."),
        N_(
            "The player casual:10 stands for a person without a system: he lays each turned card "
            "by a shortest way, and gives up if that takes more than ten moves."
        ),
    ),
    "advice-helps": ClaimWords(
        "Надо стараться складывать парами или даже четвёрками все равные карты друг на друга… "
        "А некоторые пустые ячейки экономить и оставлять прозапас.",
        N_("It helps to stack equal ranks and to keep a side empty."),
        N_(
            "The player tidy:10 looks as far ahead as casual:10, but chooses the way that stacks "
            "the most equal ranks and keeps a side empty. The essay gives this advice for the game "
            "with wild aces."
        ),
    ),
    "passive-cannot-win": ClaimWords(
        "Можно просто сидеть и в свой ход переворачивать карту на поле. Или пропускать ход, взяв "
        "карточку из колоды… Только вот получить 777 так не получится.",
        N_("A player who never takes or beats cannot reach 777."),
        N_(
            "The player passive only draws and flips. He plays matches against greedy, who takes "
            "all he can. A sample cannot show that a thing never happens, only that it is rare."
        ),
    ),
    "hunting-pays": ClaimWords(
        "Имеет смысл поохотиться за Хрендиками, Мумуликами и Начайниками!!!",
        N_("Hunting jacks, queens and kings pays."),
        N_(
            "Both players beat so as to gain the most at once. They differ in one thing: greedy "
            "counts the worth of triads and fours, and pips counts each card alone."
        ),
    ),
    "mountain-by-players": ClaimWords(
        "…размер «горы» нужно высчитывать от суммы очков в колоде, делённой на число игроков.",
        N_("The mountain should be the deck's points over the players."),
        N_(
            "The rule is meant to fit the game to the table. So it should bring the length of a "
            "match of eight players closer to that of two than a mountain of 100 does."
        ),
    ),
    "v1-is-luck": ClaimWords(
        "…в первой версии шансы обоих игроков почти равны, и сильный игрок не имеет возможности "
        "обыграть слабого безусловно…",
        N_("In version 1, strong and weak players have nearly equal chances."),
        N_(
            "The strong player, engine:2, looks two rolls ahead. The weak one, greedy, captures "
            "the biggest piece that he can, and otherwise moves at random. Colours alternate."
        ),
    ),
    "v2-rewards-skill": ClaimWords(
        "…во второй версии сильный игрок может своими ходами через аукцион обнулить счёт "
        "соперника, и сам за эти «очки» делать свои сильные ходы против него.",
        N_("Version 2 rewards skill more."),
        N_(
            "The same two players meet in both versions, and the stronger one's scores are "
            "compared. A draw or an unfinished game scores one half."
        ),
    ),
    "bank-beats-skill": ClaimWords(
        "Но даже начинающий игрок, если он обладает достаточным ресурсом, может выиграть через "
        "шахи у более опытного игрока.",
        N_("A beginner with a large bank can beat a stronger player by checks."),
        N_(
            "The beginner checker plays as greedy, but gives or buys a check whenever he can; "
            "blocker also bids against every escape. The stronger player starts with no bank. The "
            "dice give anybody some games, so to beat him is to score more than half."
        ),
    ),
    "blocking-is-too-dear": ClaimWords(
        "А выкупать каждый уход из-под шаха своего соперника, пока у вас не выпадет нужный ход… "
        "никакого ресурса не хватит.",
        N_("Buying off every escape from check costs more than any bank holds."),
        N_(
            "From each game of version 2, one check is drawn whose defender can afford an escape. "
            "The board is held still, and the attacker outbids every escape until his dice are 95% "
            "sure to have taken the king. Each bid goes to the defender, who raises with it."
        ),
    ),
}


def _naming_aces(template: str) -> Callable[[Fields], str]:
    return lambda fields: fill(_(template), **{**fields, "aces": _(ACES[fields["aces"]])})


def _too_dear(fields: Fields) -> str:
    if fields["raises"]:
        text = _("{player}: checks too dear to hold until the capture is {confidence:.0%} sure")
    else:
        text = _("{player}: checks too dear to hold, if the defender never raises")
    return fill(text, **fields)


WORDS: Wording = {
    # Khrest
    "deals-solved": _naming_aces(N_("deals solved, deck of {deck}, {aces}")),
    "solution-length": _naming_aces(N_("moves of the quick solver, deck of {deck}, {aces}")),
    "won-blind": _naming_aces(N_("deals won by {player}, deck of {deck}, {aces}")),
    "blind-length": _naming_aces(N_("moves of {player}, deck of {deck}, {aces}")),
    "wins-gained": _naming_aces(
        N_("wins of {player} less those of {other}, deck of {deck}, {aces}")
    ),
    # Khrendiki
    "matches-won": N_("matches won by {player} against {opponent}, deck of {deck}"),
    "deals-won": N_("deals won by {player} against {opponent}, deck of {deck}"),
    "points-scored": N_("points of {player} in a deal against {opponent}, deck of {deck}"),
    "match-length": N_(
        "deals in a match of {seats} × {player}, deck of {deck}, mountain {mountain}"
    ),
    "match-gap-narrowed": N_("deals by which the rule narrows the gap, {player}, deck of {deck}"),
    # Chess
    "score": N_("score of {player} against {opponent}, {variant}"),
    "banked-score": N_("score of {player} with a bank of {bank} against {opponent}, {variant}"),
    "score-gain": N_("score of {player} against {opponent}, v2 less v1"),
    "decided-gain": N_("score of {player} against {opponent}, v2 less v1, in decided games only"),
    "blockade-too-dear": _too_dear,
    "blockade-cost": N_("{player}: median cost of holding a check"),
    "attacker-bank": N_("{player}: median bank of the attacker"),
    # The commands
    "measuring": N_("{work}; games of this experiment: {games:number} of {planned:number}"),
    "results-damaged": N_(
        "The data of the part {part} are damaged or edited. Measure it again with --part {part}."
    ),
    "results-format": N_(
        "The data of the part {part} are not in format {ours}, which this podarki reads. Measure "
        "it again with --part {part}."
    ),
    "results-foreign-page": N_(
        "{path:quoted} is not a page of results, and is left as it is. Name another folder with -o."
    ),
    "results-no-data": N_("There are no data in {path:quoted} to make a page from."),
}
