"""Three phones whose requests are dropped, repeated, delayed and reordered, and a killed server."""

import random
import threading
import time
from collections import Counter
from contextlib import suppress
from http.client import HTTPException

import pytest

from podarki.cli.table.face import face_of
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.sitting import Sitting
from tests.cli.table.server.serving import Client, KillableServer, fresh_id

PLAYERS = ["Anna", "Boris", "Vera"]
TICKS, KILLED_AT = 300, (100, 200)


class Sheet:
    """Every phone enters anyone's score."""

    command = "sheet"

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

    command = "play --deck 54 --one-deal --rule draw=any-time"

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
    cli("khrendiki", *kind.command.split(), "--players", ",".join(PLAYERS), stdin="save")
    with KillableServer() as server:
        phones = [Client(server.port) for _seat in PLAYERS]
        game = phones[0].latest()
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

        def tap(seat, looks):
            if looks:
                screens[seat] = phones[seat].ask(game)["game"]
            request, deed = kind.tap(screens[seat], seat, rng)
            meant[request.setdefault("id", fresh_id())] = deed
            in_the_air.append((seat, request))
            return seat, request

        for tick in range(TICKS):
            if len(in_the_air) < 4:
                tap(rng.randrange(len(phones)), looks=rng.random() < 0.8)
            if tick in KILLED_AT:
                for seat in range(len(phones)):  # Some step is saved, and nobody has heard so.
                    deliver(*tap(seat, looks=True), is_heard=False)
                tap(rng.randrange(len(phones)), looks=True)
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
    session = Sitting(face_of(saved).kind, saved).session
    codes = Counter(outcome.get("code") for outcome in outcomes.values())
    acknowledged = [meant[step] for step, outcome in outcomes.items() if "error" not in outcome]
    assert sorted(kind.saved(session)) == sorted(acknowledged)
    assert min(codes[None], codes["game-changed"]) > 10
    assert set(codes) <= {None, "game-changed", "not-your-turn", "game-over"}
