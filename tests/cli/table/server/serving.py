"""A server of our own on the loopback address, and a client that speaks to it as the page does."""

import json
import re
import secrets
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from podarki.cli.formats import card_face
from podarki.cli.language import for_browser
from podarki.cli.table.server import LOOPBACK, listen
from podarki.cli.table.server.app import make_server
from podarki.solvers.cards import JOKERS, card_name
from podarki.solvers.khrendiki import Setup


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Client:
    """One phone: it keeps its cookies."""

    def __init__(self, port):
        self.port, self.url = port, f"http://{LOOPBACK}:{port}"
        self.heard, self.cookies = [], {}

    def request(self, path, body=None, **headers):
        """A dict is sent as JSON, with an id, and any other body as it is."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers.setdefault("Cookie", "; ".join(map("=".join, self.cookies.items())))
        if isinstance(body, dict):
            body = json.dumps({"id": fresh_id(), **body})
            headers = {"Content-Type": "application/json", **headers}
        connection = HTTPConnection(LOOPBACK, self.port, timeout=120)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            self.heard.append(text := response.read().decode())
        finally:
            connection.close()
        for cookie in response.headers.get_all("set-cookie", []):
            self.cookies.update([cookie.partition(";")[0].split("=", 1)])
        return Reply(response.status, dict(response.getheaders()), text)

    def finish(self, path, **body):
        """The answer that has the outcome."""
        body = {"id": fresh_id(), **body}
        while "progress" in (answer := self.request(path, body).json):
            pass
        return answer

    def begin(self, table, **answers):
        game = self.finish("/api/games", table=table, answers=answers)["outcome"]["id"]
        self.ask(game)
        return game

    def ask(self, game, lang="en", **body):
        """The game's state, once the computer has played too."""
        path = f"/api/games/{game}?lang={lang}"
        state = self.finish(path, **body) if body else self.request(path).json
        while "error" not in state and (state["busy"] or not state["game"]):
            time.sleep(0.005)
            state |= self.request(path).json
        return state

    def latest(self):
        return self.request("/api/games").json["games"][0]["id"]

    def cards_heard(self):
        return cards_in(self.heard)

    def another(self):
        return Client(self.port)


def cards_in(answers):
    """Every card that is named or shown in these JSON texts and replay pages."""
    texts = []
    for answer in answers:
        if "const data" in answer:
            answer = answer[answer.index("const data") : answer.index("const rank")]
        texts.append(re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), answer))
    text, found = " ".join(texts).replace("\\n", " "), set()
    for card in Setup.parse(2, 54, []).cards:
        with for_browser("ru"):
            spellings = [card_face(card)]
        spellings = [card_name(card), *[card_face(card), *spellings] * (card not in JOKERS)]
        if re.search(rf"(?<!\w)({'|'.join(spellings)})(?!\w)", text):
            found.add(card_name(card))
    return found


def fresh_id():
    return secrets.token_hex(8)


@contextmanager
def serving(admission=None, port=0):
    with listen(LOOPBACK, port) as listener:
        client = Client(listener.getsockname()[1])
        server = make_server([LOOPBACK], client.port, admission, "en")
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join()


class KillableServer:
    """In a process of its own. It comes back on the same port."""

    port = 0

    def __enter__(self):
        command = [sys.executable, "-m", __name__, str(self.port)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[4]
        )
        self.port = int(self.process.stdout.readline())
        return self

    def __exit__(self, *_error):
        with self.process:
            self.process.kill()

    def restart(self):
        self.__exit__()
        self.__enter__()


if __name__ == "__main__":
    with serving(port=int(sys.argv[1])) as served:
        print(served.port, flush=True)
        threading.Event().wait()
