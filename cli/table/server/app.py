"""The server's addresses. Each takes `?lang=`, and a refusal is `{"error": words, "code": …}`.

    GET  /, /static/NAME         the page, and its scripts and styles
    GET  /api/games              the saved games
    POST /api/games              {"table", "answers"} begins one
    GET  /api/games/ID           its state; with `?ticket=`, the outcome of that request
    POST /api/games/ID           {"line", "revision", "confirmed"}, {"report"} or {"stop"}
    GET  /api/games/ID/replay    the page of its last review

Work that is not done at once gives a ticket. Only the page uses these, so they may change.
"""

import json
import re
from collections.abc import Awaitable, Callable, Collection
from functools import cache
from pathlib import PurePosixPath

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from podarki.analysis.games import part_of
from podarki.cli.formats import rank_labels
from podarki.cli.language import LANGUAGES, _, for_browser
from podarki.cli.table.games import listed
from podarki.cli.table.page import View, tables_of
from podarki.cli.table.replay import TEMPLATE_ROOT, filled_template
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.server.guard import Admission, Guard
from podarki.cli.table.server.open_games import (
    Job,
    OpenGame,
    OpenGames,
    RequestError,
    id_of,
    refusal,
)
from podarki.cli.table.sitting import Sitting
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError, PodarkiError
from podarki.solvers.typed_text import as_json

MAX_REQUEST_BYTES = 16_384
_LONGEST_LINE = 1000
_LISTED_AT_ONCE = 20
_PATIENCE_SECONDS = 0.3
_MOST_CONNECTIONS = 200
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
_SCRIPTS_MESSAGE = re.compile(r'\b_\(("(?:[^"\\]|\\.)*")')
# The replay page has its script inside, so it is shut off from the rest of the site.
_REPLAY_POLICY = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'none'"}

Handler = Callable[[Request, View], View | Response]


def make_server(
    addresses: Collection[str], port: int, admission: Admission | None, language: str
) -> uvicorn.Server:
    """Run it with a socket that listens on this port."""
    _static_files()  # It imports the games, which the first visitor should not wait for.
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


class _Site:
    def __init__(self, language: str) -> None:
        self._language, self._games = language, OpenGames()

    def routes(self) -> list[Route]:
        table: list[tuple[str, str, Handler]] = [
            ("GET", "/", _index),
            ("GET", "/static/{name:path}", _static),
            ("GET", "/api/games", _list),
            ("POST", "/api/games", _begin),
            ("GET", "/api/games/{id}", self._look),
            ("POST", "/api/games/{id}", self._act),
            ("GET", "/api/games/{id}/replay", self._replay),
        ]
        return [
            Route(path, self._endpoint(handler), methods=[verb]) for verb, path, handler in table
        ]

    def _endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            with for_browser(self._language_of(request)):
                try:
                    answer = await run_in_threadpool(handler, request, await _body(request))
                except PodarkiError as error:
                    status = error.status if isinstance(error, RequestError) else 400
                    return _json(refusal(error), status)
            return answer if isinstance(answer, Response) else _json(answer)

        return endpoint

    def _language_of(self, request: Request) -> str:
        """The one chosen on the page; else Russian, if the computer or the browser speaks it."""
        for chosen in (request.query_params.get("lang"), request.cookies.get("podarki-lang")):
            if chosen in LANGUAGES:
                return str(chosen)
        wishes = request.headers.get("accept-language", "")
        return "ru" if wishes.startswith("ru") else self._language

    def _look(self, request: Request, _body: View) -> View:
        game = self._games.open(request.path_params["id"])
        return _state(game, game.job(request.query_params.get("ticket", "")) or game.refresh())

    def _act(self, request: Request, body: View) -> View:
        game = self._games.open(request.path_params["id"])
        match body:
            case {"stop": True}:
                game.stop()
                return _state(game, None)
            case {"report": str(name)}:
                return _state(game, game.report(name))
            case {"line": str(line)} if len(line) <= _LONGEST_LINE:
                line, confirmed = " ".join(line.split()), body.get("confirmed") is True
                return _state(game, game.play(line, body.get("revision"), confirmed))
        raise InvalidError("bad-request")

    def _replay(self, request: Request, _body: View) -> Response:
        replay = self._games.open(request.path_params["id"]).replay
        if replay is None:
            raise RequestError(404, "no-such-saved-game")
        return HTMLResponse(replay, headers=_REPLAY_POLICY)


async def _body(request: Request) -> View:
    """JSON alone is taken, which no form on another site can send."""
    if request.method != "POST":
        return {}
    declared, data = request.headers.get("content-length", "0"), b""
    too_large = RequestError(413, "request-too-large", limit=MAX_REQUEST_BYTES)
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


def _state(game: OpenGame, job: Job | None) -> View:
    if job is not None:
        job.done.wait(_PATIENCE_SECONDS)
    return game.state(job)


def _list(request: Request, _body: View) -> View:
    typed, paths = request.query_params.get("skip", "0"), saved_paths()
    skip = int(typed) if typed.isdecimal() and len(typed) < 9 else 0
    following = skip + _LISTED_AT_ONCE
    games = [
        {
            "id": id_of(game.path),
            "table": game.page,
            "saved": game.saved.timestamp(),
            "over": game.over,
            "summary": game.summary,
        }
        for game in listed(paths[skip:following])
    ]
    return {"games": games, "next": following if following < len(paths) else None}


def _begin(_request: Request, body: View) -> View:
    pages = (page for game in GAMES for page in tables_of(game).pages)
    page = next((page for page in pages if page.key == body.get("table")), None)
    if page is None or not isinstance(given := body.get("answers", {}), dict):
        raise InvalidError("bad-request")
    answers = {field.name: field.answer(given.get(field.name)) for field in page.form()}
    with (file := GameFile()).held():
        Sitting.new(page.kind, page.settings(answers), file).save()
    assert file.path is not None
    return {"id": id_of(file.path)}


def _index(_request: Request, _body: View) -> Response:
    files = _static_files()
    messages = {
        json.loads(one) for text in files.values() for one in _SCRIPTS_MESSAGE.findall(text)
    }
    given = {
        "games": list(map(_menu_of, GAMES)),
        "words": {message: _(message) for message in sorted(messages)},
        "rankLabels": rank_labels(),
        "jokerLabel": _("JOKER"),
    }
    page = filled_template(
        "table/server/templates/index.html",
        given=given,
        styles=[name for name in files if name.endswith(".css")],
        scripts=[name for name in _classic_files() if name.endswith(".js")],
        markup="".join(tables_of(game).markup for game in GAMES),
    )
    return HTMLResponse(page)


def _menu_of(game: str) -> View:
    tables = [
        {
            "key": page.key,
            "title": _(page.title),
            "purpose": _(page.purpose),
            "form": [field._asdict() for field in page.form()],
        }
        for page in tables_of(game).pages
    ]
    return {"key": game, "title": _(part_of("cli", game).TITLE), "tables": tables}


def _static(request: Request, _body: View) -> Response:
    name = request.path_params["name"]
    if name not in _static_files():
        return Response(status_code=404)
    return Response(_static_files()[name], media_type=_MEDIA_TYPES[PurePosixPath(name).suffix])


def _classic_files() -> list[str]:
    """What the replay pages inline. They are not modules, and their names are global."""
    of_games = (f"{game}/{name}" for game in GAMES for name in tables_of(game).shared_files)
    return ["table/cards.js", "table/cards.css", *of_games]


@cache
def _static_files() -> dict[str, str]:
    """Every file that is served, by its name under `/static/`: its package's, and its own."""
    paths = [TEMPLATE_ROOT / name.replace("/", "/templates/") for name in _classic_files()]
    for package, pattern in (("table/server", "*"), *((game, "table*") for game in GAMES)):
        paths += sorted((TEMPLATE_ROOT / package / "templates").glob(pattern))
    return {
        f"{path.parents[1].name}/{path.name}": path.read_text("utf-8")
        for path in paths
        if path.suffix in _MEDIA_TYPES
    }
