"""The server's addresses. Each takes `?lang=`, and a refusal is `{"error": words, "code": …}`.

    GET  /, /static/NAME         the page, and its scripts and styles
    GET  /api/rules/GAME         a game's rules
    GET  /api/invitation?to=     the link and the QR code that lead another phone to this place
    POST /api/stats              each person's progress
    GET  /api/games              the saved games
    POST /api/games              {"table", "answers"} begins one
    GET  /api/games/ID           its state, for the seats of this phone
    POST /api/games/ID           {"line", "question", "confirmed"}, {"sit"}, {"petition", "agrees"},
                                 {"bookmark", "question"}, {"pause"} or {"delete"}
    GET  /api/games/ID/replay    its replay page

Every POST has an `id`, and is sent again until it gets an `outcome`; with `stop`, that comes soon.
Only the page uses these, so they may change.
"""

import hashlib
import json
import re
import secrets
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import PurePosixPath

import segno
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from podarki.analysis.games import part_of
from podarki.cli.formats import rank_labels
from podarki.cli.language import LANGUAGES, _, for_browser
from podarki.cli.render.page import TEMPLATE_ROOT, filled_template, page_blocks
from podarki.cli.searching import Limits, searching
from podarki.cli.table.face import View, rules_of, tables_of
from podarki.cli.table.forms import answers_to
from podarki.cli.table.games import listed
from podarki.cli.table.saves import GameFile, saved_paths
from podarki.cli.table.server.guard import Admission, Guard
from podarki.cli.table.server.jobs import Job, Jobs, RequestError, Work, refusal
from podarki.cli.table.server.open_games import (
    PHONES,
    Line,
    OpenGames,
    Reader,
    Seating,
    begun,
    id_of,
)
from podarki.cli.table.session import with_tutor
from podarki.cli.table.sitting import Sitting
from podarki.cli.table.stats import present_stats, saved_stats
from podarki.cli.table.talk import whole_number
from podarki.solvers.games import GAMES
from podarki.solvers.records import InvalidError, PodarkiError

MAX_REQUEST_BYTES = 16_384
_LONGEST_LINE = 1000
_LISTED_AT_ONCE = 20
_PHONE_COOKIE, _PHONE_SECONDS = "podarki-phone", 365 * 24 * 3600
_REQUEST_ID = re.compile("[0-9a-z]{1,32}")
_MOST_CONNECTIONS = 200
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}
SCRIPTS_MESSAGE = re.compile(r'\b_\(("(?:[^"\\]|\\.)*")')
# The replay page has its script inside, so it is shut off from the rest of the site.
_REPLAY_POLICY = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'none'"}

Handler = Callable[[Request, View], View | Response]


def make_server(
    addresses: Sequence[str], port: int, admission: Admission | None, language: str
) -> uvicorn.Server:
    """Run it with a socket that listens on this port. The loopback address comes first."""
    host = f"{[*addresses[1:], *addresses][0]}:{port}"
    site = _Site(language, f"http://{host}/?token={admission.token}" if admission else None)
    _static_files()  # It imports the games, which the first visitor should not wait for.
    config = uvicorn.Config(
        Guard(Starlette(routes=site.routes()), addresses, port, admission),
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
    def __init__(self, language: str, link: str | None) -> None:
        self._language, self._link = language, link
        self._games, self._jobs = OpenGames(), Jobs()

    def routes(self) -> list[Route]:
        table: list[tuple[str, str, Handler]] = [
            ("GET", "/", partial(_index, self._link is not None)),
            ("GET", "/static/{name:path}", _static),
            ("GET", "/api/rules/{game}", _rules),
            ("GET", "/api/invitation", self._invitation),
            ("POST", "/api/stats", lambda request, body: self._job(request, body, _stats)),
            ("GET", "/api/games", _list),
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
            cookie = request.cookies.get(_PHONE_COOKIE) or secrets.token_urlsafe(16)
            request.state.phone = hashlib.sha256(cookie.encode()).hexdigest()[:20]
            with for_browser(self._language_of(request)):
                try:
                    answer = await run_in_threadpool(handler, request, await _body(request))
                except PodarkiError as error:
                    status = error.status if isinstance(error, RequestError) else 400
                    return _json(refusal(error), status)
            response = answer if isinstance(answer, Response) else _json(answer)
            if _PHONE_COOKIE not in request.cookies:
                response.set_cookie(_PHONE_COOKIE, cookie, _PHONE_SECONDS, httponly=True)
            return response

        return endpoint

    def _language_of(self, request: Request) -> str:
        """The one chosen on the page; else Russian, if the computer or the browser speaks it."""
        for chosen in (request.query_params.get("lang"), request.cookies.get("podarki-lang")):
            if chosen in LANGUAGES:
                return str(chosen)
        wishes = request.headers.get("accept-language", "")
        return "ru" if wishes.startswith("ru") else self._language

    def _invitation(self, request: Request, _body: View) -> View:
        start = self._link or f"http://{request.headers['host']}/"
        link = f"{start}#{request.query_params.get('to', '')[:60]}"
        return {"link": link, "code": segno.make(link, micro=False).svg_data_uri(light="#fff")}

    def _job(self, request: Request, body: View, work: Work) -> View:
        if not _REQUEST_ID.fullmatch(str(body.get("id", ""))):
            raise InvalidError("bad-request")
        job = self._jobs.job((request.state.phone, str(body["id"])), work)
        if body.get("stop"):
            job.stop()
        return job.report()

    def _begin(self, request: Request, body: View) -> View:
        return self._job(request, body, partial(_new_game, request.state.phone, body))

    def _look(self, request: Request, _body: View) -> View:
        return self._games.open(request.path_params["id"]).look(_reader(request))

    def _act(self, request: Request, body: View) -> View:
        game, reader = self._games.open(request.path_params["id"]), _reader(request)
        work: Work
        match body:
            case {"line": str(typed)} if len(typed) <= _LONGEST_LINE:
                asked = str(body.get("id")), body.get("question"), body.get("confirmed") is True
                work = partial(game.obey, reader, Line(" ".join(typed.split()), *asked))
            case {"sit": list(seats)}:
                work = partial(game.sit, reader.phone, seats)
            case {"petition": str(petition), "agrees": bool(agrees)}:
                work = partial(game.answer, reader.phone, petition, agrees)
            case {"bookmark": int(number), "question": str(question)}:
                work = partial(game.bookmark, number, question)
            case {"pause": True}:
                work = game.stop
            case {"delete": True}:
                return self._job(request, body, partial(game.delete, reader.phone))
            case _:
                raise InvalidError("bad-request")
        return self._job(request, body, work) | game.state(reader)

    def _replay(self, request: Request, _body: View) -> Response:
        """A browser's address bar shows this one, so a refusal leads back to the page."""
        game_id = request.path_params["id"]
        with suppress(PodarkiError):
            work = partial(self._games.open(game_id).replay, _reader(request))
            (job := self._jobs.job(object(), work)).done.wait()
            if job.outcome and job.outcome.get("page"):
                return HTMLResponse(job.outcome["page"], headers=_REPLAY_POLICY)
        return RedirectResponse(f"/#/game/{game_id}", 303)


async def _body(request: Request) -> View:
    """JSON alone is taken, which no form on another site can send."""
    if request.method != "POST":
        return {}
    declared, data = request.headers.get("content-length", "0"), b""
    _check_size(int(declared[:20]))
    try:
        async for chunk in request.stream():
            data += chunk
            _check_size(len(data))
    except ClientDisconnect:
        data = b""
    if request.headers.get("content-type", "").startswith("application/json"):
        with suppress(ValueError, RecursionError):
            if isinstance(body := json.loads(data), dict):
                return body
    raise InvalidError("bad-request")


def _check_size(size: int) -> None:
    if size > MAX_REQUEST_BYTES:
        raise RequestError(413, "request-too-large", limit=MAX_REQUEST_BYTES)


def _reader(request: Request) -> Reader:
    seat = request.query_params.get("seat", "")
    return Reader(request.state.phone, int(seat) if re.fullmatch("[0-9]", seat) else None)


def _json(view: View, status: int = 200) -> Response:
    return Response(json.dumps(view), status, media_type="application/json")


def _rules(request: Request, _body: View) -> View:
    if (game := request.path_params["game"]) not in GAMES:
        raise RequestError(404, "bad-request")
    return {"blocks": page_blocks(rules_of(game))}


def _list(request: Request, _body: View) -> View:
    skip, paths = whole_number(request.query_params.get("skip", "")) or 0, saved_paths()
    following = skip + _LISTED_AT_ONCE
    games = [
        {
            "id": id_of(game.path),
            "table": game.face,
            "saved": game.saved.timestamp(),
            "over": game.over,
            "summary": game.summary,
        }
        for game in listed(paths[skip:following])
        if game.face
    ]
    return {"games": games, "next": following if following < len(paths) else None}


def _new_game(phone: str, body: View, _job: Job) -> Iterator[View]:
    step_id = str(body["id"])
    for path in saved_paths()[:_LISTED_AT_ONCE]:  # It may have been begun before a restart.
        with suppress(PodarkiError):
            if GameFile(path).read().has_answered(step_id):
                yield {"id": id_of(path)}
                return
    faces = (face for game in GAMES for face in tables_of(game).faces)
    face = next((face for face in faces if face.key == body.get("table")), None)
    if face is None or not isinstance(given := body.get("answers", {}), dict):
        raise InvalidError("bad-request")
    answers = answers_to(face.form(), given)
    settings = face.settings(answers)
    settings = with_tutor(settings) if answers.get("tutor") else settings
    sitting = Sitting.new(face.kind, settings)
    people = sitting.session.people
    if len(people) == 1 or (people and answers["shared"]):
        sitting.note(PHONES, Seating(sitting).after(phone, people))
    yield {"id": begun(sitting.game.answering(step_id))}


def _stats(_job: Job) -> Iterator[View]:
    with searching(Limits()) as budget:
        yield {"blocks": page_blocks(present_stats(saved_stats(None, budget)))}


def _index(has_lan: bool, _request: Request, _body: View) -> Response:
    files = _static_files()
    messages = {json.loads(one) for text in files.values() for one in SCRIPTS_MESSAGE.findall(text)}
    given = {
        "games": list(map(_menu_of, GAMES)),
        "words": {message: _(message) for message in sorted(messages)},
        "lan": has_lan,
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
            "key": face.key,
            "title": _(face.title),
            "purpose": _(face.purpose),
            "form": [field._asdict() for field in face.form()],
            "firstGame": face.first_game,
        }
        for face in tables_of(game).faces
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
    return ["table/cards.js", "table/cards.css", "table/curve.js", "table/curve.css", *of_games]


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
