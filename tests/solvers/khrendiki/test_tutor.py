import random
from collections import Counter

import pytest

from podarki.cli.language import for_browser
from podarki.cli.messages import words
from podarki.solvers.budget import Budget
from podarki.solvers.khrendiki import Match, Setup, hint, read_action, read_position, review, tutor
from podarki.solvers.khrendiki.reasons import all_facts, reasons
from podarki.solvers.tutor import LEVELS, moments
from tests.oracles import khrendiki as oracle
from tests.solvers.khrendiki.tables import ENDGAME, oracle_of, random_walk
from tests.solvers.khrendiki.test_players import reordered
from tests.solvers.khrendiki.test_reviews import played_by


class Plainly:
    """An action played by the oracle, and what its player can tell of the table after it."""

    def __init__(self, deal, action):
        self.before, self.me, self.action = deal, deal.seat, str(action)
        self.taken = {deal.up[cell] for cell in deal.cleared(self.action)}
        self.after, self.unseen = deal.after(self.action), oracle.unseen(deal)
        self.hands = [oracle.known_hand(deal, owner) for owner in range(deal.seats)]
        self.gain = self.adds(self.me, self.taken) + 100 * ("pair" in self.action)
        self.hands[self.me] |= self.taken
        self.next = (self.me + 1) % deal.seats

    def adds(self, seat, cards):
        hand, rules = self.hands[seat], self.before.rules
        return oracle.points(hand | cards, rules) - oracle.points(hand, rules)

    def opener(self):
        mover = self.next if self.action == "draw" else self.after.seat
        return (mover + len(self.after.down)) % self.after.seats

    def beats(self):
        """What the opener's known cards would take of those that show, with the points."""
        up, seat, found = self.after.up, self.opener(), [(0, [])]
        for cell in (*up, *self.after.down):
            for card, line in oracle.outs(up, cell, self.hands[seat]).items():
                cards = line - {card} | ({up[cell]} if cell in up else set())
                found.append((self.adds(seat, cards), sorted(cards)))
        return found

    def next_outs(self):
        after = self.after
        return max((len(oracle.outs(after.up, at, self.unseen)) for at in after.down), default=0)

    def lines(self, seat):
        """Of a flip: what the line of each out would bring this seat."""
        outs = oracle.outs(self.before.up, int(self.action[-1]), self.unseen)
        return [self.adds(seat, cards) for cards in outs.values()]

    def count(self, seat, rank):
        return sum(card[0] == rank for card in self.hands[seat])

    def left(self, rank):
        return 4 - sum(self.count(seat, rank) for seat in range(len(self.hands)))

    def suits(self):
        hand = self.hands[self.me]
        return 4 if any(map(oracle.is_joker, hand)) else len({card[1] for card in hand})


def holds(code, fact, better, worse):
    """Whether the fact is so, and favours the better action."""
    me, deal, both = better.me, better.before, (better, worse)

    def exceeds(name, measure):
        mine, other = fact[name], fact[f"other_{name}"]
        return [mine, other] == [measure(one) for one in both] and mine > other

    rank = fact["cards"][0][0] if fact.get("cards") else None
    of_rank = sorted(fact.get("cards", ())) == sorted(c for c in better.taken if c[0] == rank)
    match code:
        case "ending":
            leads = [mine - theirs for mine, theirs in (fact["scores"], fact["other_scores"])]
            return (
                leads == [oracle.best_lead(one.after, me) for one in both] and leads[0] > leads[1]
            )
        case "climbs":
            return (
                better.after.scores()[me] == fact["points"] >= 100 > deal.scores()[me] + worse.gain
            )
        case "takes-more":
            ranks = [{"kh": "J", "mu": "Q", "na": "K"}[name[:2]] for name in fact["sets"]]
            sizes = [3 if name.endswith("triad") else 4 for name in fact["sets"]]
            made = [better.count(me, rank) for rank in ranks] == sizes
            return (
                made and set(fact["cards"]) == better.taken and exceeds("points", lambda x: x.gain)
            )
        case "draws":
            return better.action == "draw" and not worse.taken
        case "denies":
            most = max(better.count(seat, rank) for seat in range(deal.seats) if seat != me)
            reach = most + better.left(rank) < fact["denied"] <= most + worse.left(rank)
            return of_rank and reach and most == fact["holds"]
        case "collects":
            counts = (fact["holds"], fact["left"]) == (better.count(me, rank), better.left(rank))
            return of_rank and counts and worse.count(me, rank) < 3 <= fact["holds"] + fact["left"]
        case "leaves-line":
            cards = {worse.after.up[cell] for cell in oracle.lined(worse.after.up)}
            told = (set(fact["other_cards"]), fact["other_points"], False)
            return told == (
                cards,
                worse.adds(worse.next, cards),
                bool(oracle.lined(better.after.up)),
            )
        case "keeps-turn":
            return better.opener() == me != worse.opener()
        case "leaves-beat":
            left = None if better.opener() == me else max(better.beats())[0]
            is_there = (fact["other_points"], sorted(fact["other_cards"])) in worse.beats()
            less = fact["points"] == left and (left or 0) < fact["other_points"]
            return worse.opener() != me and is_there and less
        case "keeps-beat":
            kept = max(worse.beats())[0] if worse.opener() == me else None
            is_there = (fact["points"], sorted(fact["cards"])) in better.beats()
            more = fact["other_points"] == kept and (kept or 0) < fact["points"]
            return better.opener() == me and is_there and more
        case "next-flip":
            return exceeds("outs", Plainly.next_outs) and fact["unseen"] == len(better.unseen)
        case "more-suits":
            return exceeds("suits", Plainly.suits)
        case "outs":
            return (fact["outs"], fact["unseen"]) == (len(better.lines(me)), len(better.unseen))
        case "more-outs":
            return exceeds("outs", lambda x: len(x.lines(me))) and fact["unseen"] == len(
                worse.unseen
            )
        case "dearer-line":
            return exceeds("points", lambda x: round(sum(x.lines(me)) / len(x.lines(me))))
        case "rivals-line":
            return fact["points"] == max(better.lines(better.next))
        case "sets-up":
            counts = [oracle.lines_set_up(deal, int(one.action[-1])) for one in both]
            return [fact["lines"], fact["other_lines"]] == counts and counts[0] < counts[1]


TABLES = [
    Setup(),
    Setup(2, 24),
    Setup.parse(2, 26, ["draw=any-time", "triad=20", "four=2"]),
    Setup.parse(3, 38, ["ending=literal"]),
]


def test_every_kind_of_fact_is_true_by_the_oracle_and_has_its_words():
    seen, rng = Counter(), random.Random(1)
    for seed in range(24):
        setup = TABLES[seed % len(TABLES)]
        for deal in list(random_walk(setup, seed))[:-1]:
            if len(legal := deal.legal_actions()) < 2:
                continue
            position, twin = deal.position(), oracle_of(deal)
            climbing = None if position.is_endgame else Match.at(setup, [677] * setup.seats)
            for better, worse in (pair := rng.sample(legal, 2), pair[::-1]):
                for _weight, fact in all_facts(position, better, worse, climbing):
                    code = fact.code.removeprefix("khrendiki-")
                    plainly = Plainly(twin, better), Plainly(twin, worse)
                    assert holds(code, fact.fields, *plainly), (position, better, worse, fact)
                    seen[code] += 1
                    for language in ("en", "ru"):
                        with for_browser(language):
                            assert not {"{", "="} & set(words(fact))
    assert len(seen) == 17, seen


def test_the_unseen_cards_change_no_value_and_no_fact():
    for deal in list(random_walk(Setup.parse(2, 36, ["draw=any-time"]), 3))[4:-1:9]:
        views, (first, *_, last) = (
            (deal.view(), reordered(deal, 1).view()),
            deal.legal_actions() * 2,
        )
        assert len({str(tutor.why(view, first, last)) for view in views}) == 1
        assert tutor.action_values(views[0]) == tutor.action_values(views[1])


def test_where_no_fact_favours_an_action_it_says_so():
    position = read_position("field: ? ? ? / ? ? ? / ? ? ?; me: -; opponent: -")
    (fact,) = reasons(position, read_action("flip 1"), read_action("flip 5"))
    assert fact.code == "no-simple-reason"


def test_a_pass_that_ends_the_deal_leaves_no_beat():
    position = read_position(ENDGAME + "\npasses: 1")
    for better in position.legal_actions()[:-1]:
        facts = all_facts(position, better, read_action("pass"))
        assert "khrendiki-leaves-beat" not in [fact.told.code for fact in facts]


def test_a_hint_says_why():
    advice = hint(read_position(ENDGAME))
    best = advice.as_json()["actions"][0]
    assert (best["why"][0]["code"], best["why"][0]["scores"]) == ("khrendiki-ending", [142, 123])
    assert advice.why == reasons(read_position(ENDGAME), advice.best, advice.runner_up)


@pytest.fixture(scope="module")
def found():
    deal = played_by(["level:1", "random"], 2)
    return review(deal, Match.at(Setup(), [300, 500]), simulations=100), review(deal)


def test_decisions_are_the_reviews_actions_with_their_views(found):
    for each in found:
        decisions = tutor.decisions(each)
        assert [one.loss for one in decisions] == [action.loss for action in each.actions]
        for one, action in zip(decisions, each.actions, strict=True):
            legal = one.view.legal_actions()
            assert (one.view.seat, one.view.match) == (action.seat, each.match)
            assert {one.played, one.best} <= set(legal)
            assert bool(one.why) == bool(action.mark)
            assert one.real if one.loss >= 0.005 else len(legal) > 1 or not one.real


def test_action_values_agree_with_the_review(found):
    for each in found:
        worst = moments(tutor.decisions(each))[0]
        values = tutor.action_values(worst.view)
        assert set(values) == set(worst.view.legal_actions())
        assert values[worst.best] - values[worst.played] == pytest.approx(worst.loss, abs=0.04)
        assert worst.why == tutor.why(worst.view, worst.best, worst.played)


def test_the_moments_are_the_costliest_mistakes(found):
    for each in found:
        told = each.as_json()
        losses = sorted(action["loss"] for action in told["actions"] if action["mark"])
        assert [moment["loss"] for moment in told["moments"]] == losses[:-4:-1] != []
        for moment in told["moments"]:
            action = told["actions"][moment["index"]]
            assert all(moment[key] == action[key] for key in ("seat", "action", "best", "why"))


def test_a_spent_budget_gives_no_values(found):
    budget = Budget()
    budget.stop()
    assert tutor.action_values(tutor.decisions(found[1])[0].view, budget=budget) == {}


def test_higher_levels_lose_less(found):
    for each in found:
        losses = tutor.level_losses(tutor.decisions(each)[0].view)
        assert sorted(losses, key=lambda level: -losses[level]) == list(LEVELS)
