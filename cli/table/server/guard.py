"""Who may speak to the server: its own page, and with `--lan` only those who had the link."""

import hmac
import os
import secrets
import time
from collections.abc import Collection
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from podarki.cli.language import _
from podarki.cli.table.saves import games_folder

_COOKIE = "podarki"
_PASS_SECONDS = 24 * 3600
_KEY_BYTES = 32
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Admission:
    """The link's token is new at each start. It buys a signed pass, which lasts a day.

    The signing key is kept, so a restart does not shut out the phones at the table.
    """

    def __init__(self) -> None:
        self.token, self._key = secrets.token_urlsafe(16), _signing_key()

    def is_token(self, given: str) -> bool:
        return _same(given, self.token)

    def new_pass(self) -> str:
        return self._signed(str(int(time.time()) + _PASS_SECONDS))

    def is_pass(self, given: str) -> bool:
        expiry = given.partition(".")[0]
        return _same(given, self._signed(expiry)) and time.time() < int(expiry)

    def _signed(self, expiry: str) -> str:
        return f"{expiry}.{hmac.digest(self._key, expiry.encode(), 'sha256').hex()}"


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _signing_key() -> bytes:
    path, key = games_folder() / ".phones", secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError):
        if path.is_file() and len(kept := path.read_bytes()) == _KEY_BYTES:
            return kept
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(key)
    return key


class Guard:
    """`Host` keeps out a name that was rebound to us, and `Origin` another site's page."""

    def __init__(
        self, app: ASGIApp, addresses: Collection[str], port: int, admission: Admission | None
    ) -> None:
        self._app, self._admission = app, admission
        ports = [f":{port}", *[""] * (port == 80)]
        self._hosts = {host + port for host in ("localhost", *addresses) for port in ports}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, admission = Request(scope), self._admission
        has_token = admission and admission.is_token(request.query_params.get("token", ""))

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if admission and has_token and refusal is None:
                    terms = f"Max-Age={_PASS_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", f"{_COOKIE}={admission.new_pass()}; {terms}")
            await send(message)

        refusal = self._refusal(request, bool(has_token))
        app = self._app if refusal is None else PlainTextResponse(refusal, 403)
        await app(scope, receive, send_guarded)

    def _refusal(self, request: Request, has_token: bool) -> str | None:
        host = request.headers.get("host", "").lower()
        origin = request.headers.get("origin", f"http://{host}")
        # A link from elsewhere may open the page, but nothing behind it.
        site = request.headers.get("sec-fetch-site", "none")
        foreign = site not in ("none", "same-origin") and request.scope["path"] != "/"
        if host not in self._hosts or origin != f"http://{host}" or foreign:
            return _("This server answers only its own page, at the address that it printed.")
        cookie = request.cookies.get(_COOKIE, "")
        if self._admission and not (has_token or self._admission.is_pass(cookie)):
            return _("Open the link, or scan the QR code, that the computer shows.")
        return None
