"""A server of our own on the loopback address, and a client that speaks to it as the page does."""

import json
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

from podarki.cli.table.server import LOOPBACK, listen
from podarki.cli.table.server.app import make_server


class Reply(NamedTuple):
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)


class Client:
    def __init__(self, port):
        self.port, self.url = port, f"http://{LOOPBACK}:{port}"
        self.heard = []

    def request(self, path, body=None, **headers):
        """A dict is sent as JSON, and any other body as it is."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json", **headers}
        connection = HTTPConnection(LOOPBACK, self.port, timeout=60)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            self.heard.append(response.read().decode())
            return Reply(response.status, dict(response.getheaders()), self.heard[-1])
        finally:
            connection.close()

    def begin(self, table, **answers):
        game = self.request("/api/games", {"table": table, "answers": answers}).json["id"]
        self.ask(game)
        return game

    def ask(self, game, lang="en", **body):
        """The game's state, once the work is done."""
        state = self.request(f"/api/games/{game}?lang={lang}", body or None).json
        while state.get("ticket"):
            state = self.request(f"/api/games/{game}?lang={lang}&ticket={state['ticket']}").json
        return state

    def latest(self):
        return self.request("/api/games").json["games"][0]["id"]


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
