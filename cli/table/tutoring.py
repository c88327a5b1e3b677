"""One action, judged as it is chosen: for `why`, for `--tutor`, and as a puzzle's answer."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple
from typing import Any, cast

from podarki.cli.document import Document, Headline, Prose, Tone
from podarki.cli.formats import fill, points
from podarki.cli.language import _
from podarki.cli.messages import words, words_of_json
from podarki.cli.searching import whole_search
from podarki.cli.table.reviews import kept
from podarki.cli.table.session import Session, Verdict
from podarki.solvers.interface import View
from podarki.solvers.records import Record
from podarki.solvers.tutor import MARKS, OBVIOUS, Tutor

CLOSE = MARKS["?!"]
"""An action that loses less than this counts as a right answer."""
CLEAR = 0.05
"""A puzzle's answer leads every other action by this much."""


class TutoredSession(Session):
    """A table of a game whose `Tutor` values every action."""

    tutor: Tutor

    @abstractmethod
    def deciding(self) -> View[Any] | None:
        """What the seat that is to decide sees; None if no decision is awaited."""

    def losses(self) -> dict[Any, float]:
        """What each action gives away, the best first."""
        if (view := self.deciding()) is None:
            return {}
        with whole_search() as budget:
            values: Mapping[Any, float] = kept(
                self.tutor.action_values,
                astuple(cast(Any, view)),
                budget,
                lambda: self.tutor.action_values(view, budget=budget),
            )
        ranked = sorted(values, key=lambda action: -values[action])
        return {action: values[ranked[0]] - values[action] for action in ranked}

    def verdict(self, event: str | None) -> Verdict | None:
        losses = self.losses()
        played = next((one for one in losses if event in (None, str(one))), None)
        if played is None:
            return None
        best, loss = next(iter(losses)), losses[played]
        worse = (one for one in losses if losses[one] >= OBVIOUS)
        rival = played if loss >= CLOSE else next(worse, None)
        facts = () if rival is None else self.tutor.why(self.deciding(), best, rival)
        why = [fact.as_json() for fact in facts]
        return Verdict(str(played), str(best), loss < CLOSE, loss, str(rival or ""), why)

    def second_thought(self, event: str) -> str | None:
        if (loss := self._loss_of(event)) < MARKS["??"]:
            return None
        text = _("Think again: {action} gives away {loss} points of your win chance.")
        return fill(text, action=self.worded(event), loss=points(loss))

    def has_clear_answer(self) -> bool:
        return min(list(self.losses().values())[1:], default=0) >= CLEAR

    def blunders(self) -> Iterator[Any]:
        """Let the computers play to the end, and give each view at which one of them blundered."""
        while not self.is_over() and (event := self.automatic()) is not None:
            view = self.deciding()
            if view is not None and self._loss_of(event) >= MARKS["??"]:
                yield view
            self.apply(event)

    def _loss_of(self, event: str) -> float:
        view = self.deciding()
        if view is None or len(view.legal_actions()) < 2:
            return 0
        return next((loss for action, loss in self.losses().items() if str(action) == event), 0)


def present_why(better: str, worse: str, facts: Iterable[Record]) -> Prose:
    title = fill(_("Why {better}, and not {worse}:"), better=better, worse=worse)
    return Prose("\n- ".join([title, *map(words, facts)]))


def present_verdict(verdict: Verdict, session: Session) -> Document:
    played, best = session.worded(verdict.played), session.worded(verdict.best)
    if not verdict.played:
        text = _("Best: {action}.")
    elif verdict.loss is None:
        text = _("{played} is safe.") if verdict.counts else _("{played} takes a risk.")
        text += f" {_('Better: {action}.')}" * bool(best and not verdict.counts)
    elif verdict.counts:
        close = _("{played} is about as good as the best, {action}.")
        text = _("{played} is the best.") if played == best else close
    else:
        text = _("{played} loses {loss} points of win chance.") + " " + _("Better: {action}.")
    text = fill(text, played=played, action=best, loss=points(verdict.loss or 0))
    lines = [f"- {words_of_json(fact)}" for fact in verdict.why]
    if verdict.rival not in ("", verdict.played):
        title = _("Why {better}, and not {worse}:")
        lines.insert(0, fill(title, better=best, worse=session.worded(verdict.rival)))
    tone: Tone = "good" if verdict.counts else "bad" if verdict.played else "unsure"
    return [Headline(text, tone), Prose("\n".join(lines))]
