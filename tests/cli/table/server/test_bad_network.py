"""Three phones whose requests are dropped, repeated, delayed and reordered, and a killed server."""

import random
import threading
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

import pytest

from podarki.cli.table.face import face_of
from podarki.cli.table.saves import DraftFile, GameFile, saved_paths
from podarki.cli.table.sitting import Sitting
from tests.cli.table.server.serving import Client, KillableServer, fresh_id

PLAYERS = [["human", name] for name in ("Anna", "Boris", "Vera")]
TICKS, KILLED_AT = 300, (100, 200)


class Sheet:
    """Every phone enters anyone's score."""

    table, answers = "khrendiki-sheet", {"players": PLAYERS}

    def tap(game, _seat, rng):
        sheet, points = game["view"]["sheet"], rng.randrange(30)
        seat = rng.choice([at for at, question in enumerate(sheet["questions"]) if question])
        request = {"line": f"{seat + 1}: {points}", "question": sheet["questions"][seat]}
        return request, (sheet["deal"], seat, points)

    def saved(session):
        rows = [
            *(enumerate(entry.scores) for entry in session.board.entries),
            session.scores.items(),
        ]
        return [(deal, *score) for deal, row in enumerate(rows, 1) for score in row]


class Deal:
    """Every phone has a seat, and tries to draw out of turn too."""

    table = "khrendiki-play"
    answers = {"players": PLAYERS, "deck": 54, "one_deal": True, "draw": "any-time"}  # noqa: RUF012

    def tap(game, seat, rng):
        line = rng.choice(
            [action["line"] for action in game["view"]["deal"]["actions"]] or ["draw"]
        )
        events = int(game["question"].partition("-")[0])
        return {"line": line, "question": game["question"]}, (events, seat, line)

    def saved(session):
        steps = enumerate(session.deal.steps(), 1)
        return [(events, before.seat, str(action)) for events, (before, action, _after) in steps]


@pytest.mark.parametrize(("kind", "seed"), [(Sheet, 1), (Deal, 2)])
def test_every_acknowledged_step_is_saved_once_for_its_player(cli, kind, seed):
    rng, meant, outcomes, in_the_air = random.Random(seed), {}, {}, []
    with KillableServer() as server:
        phones = [Client(server.port) for _seat in PLAYERS]
        game = phones[0].begin(kind.table, **kind.answers)
        path = f"/api/games/{game}"
        screens = [phone.ask(game, sit=[seat])["game"] for seat, phone in enumerate(phones)]

        def deliver(seat, request, is_heard=True):
            answer = phones[seat].finish(path, **request)
            if is_heard:
                outcomes.setdefault(request["id"], answer["outcome"])
                screens[seat] = answer["game"]

        def deliver_to_a_dying_server(seat, request):
            with suppress(OSError, HTTPException):
                deliver(seat, request, is_heard=False)

        for tick in range(TICKS):
            seat = rng.randrange(len(phones))
            if rng.random() < 0.7:
                screens[seat] = phones[seat].ask(game)["game"]
            if len(in_the_air) < 4 or tick in KILLED_AT:
                request, deed = kind.tap(screens[seat], seat, rng)
                meant[request.setdefault("id", fresh_id())] = deed
                in_the_air.append((seat, request))
            if tick in KILLED_AT:
                sender = threading.Thread(target=deliver_to_a_dying_server, args=in_the_air[-1])
                sender.start()
                time.sleep(rng.random() / 100)
                server.restart()
                sender.join()
            sent = rng.choice(in_the_air)
            fate = rng.choices(["answered", "dropped", "answer lost", "repeated"], [4, 1, 1, 1])[0]
            if fate != "dropped":
                deliver(*sent, is_heard=fate != "answer lost")
            if fate == "answered":
                in_the_air.remove(sent)
        for sent in in_the_air:
            deliver(*sent)
    saved = GameFile(saved_paths()[0]).read()
    session = Sitting(face_of(saved).kind, saved, DraftFile()).session
    codes = Counter(outcome.get("code") for outcome in outcomes.values())
    acknowledged = [meant[step] for step, outcome in outcomes.items() if "error" not in outcome]
    assert sorted(kind.saved(session)) == sorted(acknowledged)
    assert min(codes[None], codes["game-changed"]) > 10
    assert set(codes) <= {None, "game-changed", "not-your-turn"}
