"""Words for the proofs of a loss, and for the search. They are a part of `wording.WORDS`."""

from decimal import Decimal

from podarki.cli.text.formats import fill, rank_labels
from podarki.cli.text.language import N_, _, ngettext
from podarki.cli.text.records import Fields, Wording
from podarki.solvers.cards import RANKS


def _positions(fields: Fields) -> str:
    n = fields["positions"]
    # As a float, a count of many digits would end in false ones.
    return fill(ngettext("{n:number} position", "{n:number} positions", n), n=Decimal(n))


def cause_of(fields: Fields) -> str:
    """The card that can never be laid, and the few cards that show it; empty if none is known."""
    card, group = fields.get("card"), fields.get("group")
    if group is None or group["whole"]:
        return fill(_("{card:card} can never be laid."), card=card) if card else ""
    if card is None:
        claim = _("The suits cannot all go home, whatever the cards below {rank} do.")
    elif card[0] == group["lowest_rank"]:
        claim = _("{card:card} fits on no side, whatever the lower cards do.")
    else:
        claim = _("{card:card} fits on no side, whatever the cards below {rank} do.")
    return fill(
        claim + " " + _("These cards are lost by themselves: {cards:cards} ({positions})."),
        card=card,
        rank=rank_labels()[RANKS.index(group["lowest_rank"])],
        cards=group["cards"],
        positions=_positions(group),
    )


def _proof(extent: str, fields: Fields) -> str:
    searched = _("All that can be reached was searched: {positions}.")
    count = "" if fields.get("projected") else searched.format(positions=_positions(fields))
    return " ".join(filter(None, (extent, count, cause_of(fields))))


def _exhausted(fields: Fields) -> str:
    n = fields["turned"]
    extent = ngettext(
        "At best {turned} more card can be turned.", "At best {turned} more cards can be turned.", n
    )
    return _proof(extent.format(turned=n), fields)


def _searching(fields: Fields) -> str:
    if not fields["positions"]:  # The planner and the beam do not count them.
        return _("looking for a solution")
    return _("searching, {positions}").format(positions=_positions(fields))


WORDS: Wording = {
    "stuck": lambda fields: _proof(_("No moves turn another card or win."), fields),
    "exhausted": _exhausted,
    "searching": _searching,
    "searching-sets": N_(
        "searching sets of positions; cards laid: {turned}, edges: {edges:number}"
    ),
}
