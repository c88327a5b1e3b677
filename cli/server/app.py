"""The server's addresses. Each takes `?lang=`, and a refusal is `{"error": words, "code": …}`.

    GET  /api/games              the saved games
    POST /api/games              {"table", "answers"} begins one
    GET  /api/games/ID           its state; with `?ticket=`, the outcome of that request
    POST /api/games/ID           {"line", "revision", "confirmed"}, {"report"} or {"stop"}
    GET  /api/games/ID/replay    the page of its last review

Work that is not done at once gives a ticket. Only the page uses these, so they may change.
"""

import json
from collections.abc import Awaitable, Callable, Collection
from pathlib import PurePosixPath
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from podarki.cli.language import LANGUAGES, writing_for_page
from podarki.cli.server.assets import MEDIA_TYPES, index_page, static_files
from podarki.cli.server.guard import Admission, Guard
from podarki.cli.server.jobs import Job
from podarki.cli.server.lobby import Lobby
from podarki.cli.server.open_game import OpenGame
from podarki.cli.table.messages import error_view
from podarki.cli.table.page import View
from podarki.solvers.records import InvalidError, PodarkiError
from podarki.solvers.typed_text import as_json

MAX_REQUEST_BYTES = 16_384
_LONGEST_LINE = 1000
_PATIENCE_SECONDS = 0.3
_MOST_CONNECTIONS = 200
_STATUSES = {"no-such-saved-game": 404, "request-too-large": 413, "too-many-searches": 429}
# The replay page has its script inside, so it is shut off from the rest of the site.
_REPLAY_POLICY = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'none'"}

Handler = Callable[[Request, dict[str, Any]], View | Response]


async def _body(request: Request) -> dict[str, Any]:
    """JSON alone is taken, which no form on another site can send."""
    if request.method != "POST":
        return {}
    declared, data = request.headers.get("content-length", "0"), b""
    too_large = InvalidError("request-too-large", limit=MAX_REQUEST_BYTES)
    if len(declared) > 9 or int(declared) > MAX_REQUEST_BYTES:
        raise too_large
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_REQUEST_BYTES:
                raise too_large
    except ClientDisconnect:
        data = b""
    body = as_json(data.decode(errors="replace"))
    is_json = request.headers.get("content-type", "").startswith("application/json")
    if not (is_json and isinstance(body, dict)):
        raise InvalidError("bad-request")
    return body


def _json(view: View, status: int = 200) -> Response:
    return Response(json.dumps(view), status, media_type="application/json")


class _Site:
    def __init__(self, language: str) -> None:
        self._language, self._lobby = language, Lobby()

    def routes(self) -> list[Route]:
        table: list[tuple[str, str, Handler]] = [
            ("GET", "/", self._index),
            ("GET", "/static/{name:path}", self._static),
            ("GET", "/api/games", self._list),
            ("POST", "/api/games", self._begin),
            ("GET", "/api/games/{id}", self._look),
            ("POST", "/api/games/{id}", self._act),
            ("GET", "/api/games/{id}/replay", self._replay),
        ]
        return [
            Route(path, self._endpoint(handler), methods=[verb]) for verb, path, handler in table
        ]

    def _endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            with writing_for_page(self._language_of(request)):
                try:
                    answer = await run_in_threadpool(handler, request, await _body(request))
                except PodarkiError as error:
                    return _json(error_view(error.reason), _STATUSES.get(error.reason.code, 400))
            return answer if isinstance(answer, Response) else _json(answer)

        return endpoint

    def _language_of(self, request: Request) -> str:
        """The one chosen on the page; else Russian, if the computer or the browser speaks it."""
        for chosen in (request.query_params.get("lang"), request.cookies.get("podarki-lang")):
            if chosen in LANGUAGES:
                return str(chosen)
        return (
            "ru" if request.headers.get("accept-language", "").startswith("ru") else self._language
        )

    def _index(self, _request: Request, _body: View) -> Response:
        return HTMLResponse(index_page())

    def _static(self, request: Request, _body: View) -> Response:
        name = request.path_params["name"]
        if name not in static_files():
            return Response(status_code=404)
        return Response(static_files()[name], media_type=MEDIA_TYPES[PurePosixPath(name).suffix])

    def _list(self, request: Request, _body: View) -> View:
        skip = request.query_params.get("skip", "0")
        return self._lobby.games(int(skip) if skip.isdecimal() and len(skip) < 9 else 0)

    def _begin(self, _request: Request, body: View) -> View:
        return self._lobby.begin(body.get("table"), body.get("answers", {}))

    def _look(self, request: Request, _body: View) -> View:
        game = self._lobby.open(request.path_params["id"])
        return _state(game, game.job(request.query_params.get("ticket", "")) or game.refresh())

    def _act(self, request: Request, body: View) -> View:
        game = self._lobby.open(request.path_params["id"])
        match body:
            case {"stop": True}:
                game.stop()
                return _state(game, None)
            case {"report": str(name)}:
                return _state(game, game.report(name))
            case {"line": str(line)} if len(line) <= _LONGEST_LINE:
                confirmed = body.get("confirmed") is True
                return _state(
                    game, game.play(" ".join(line.split()), body.get("revision"), confirmed)
                )
        raise InvalidError("bad-request")

    def _replay(self, request: Request, _body: View) -> Response:
        replay = self._lobby.open(request.path_params["id"]).replay
        if replay is None:
            raise InvalidError("no-such-saved-game")
        return HTMLResponse(replay, headers=_REPLAY_POLICY)


def _state(game: OpenGame, job: Job | None) -> View:
    if job is not None:
        job.done.wait(_PATIENCE_SECONDS)
    return game.state(job)


def make_server(
    addresses: Collection[str], port: int, admission: Admission | None, language: str
) -> uvicorn.Server:
    """Run it with a socket that listens on this port."""
    static_files()  # It imports the games, which the first visitor should not wait for.
    config = uvicorn.Config(
        Guard(Starlette(routes=_Site(language).routes()), addresses, port, admission),
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        limit_concurrency=_MOST_CONNECTIONS,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)
