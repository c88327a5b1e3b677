"""`podarki serve`: the tables in a browser."""

import errno
import socket
import sys
import threading
import webbrowser
from contextlib import redirect_stdout, suppress
from ipaddress import IPv4Address

import click
import ifaddr
import segno

from podarki.cli.commands import command
from podarki.cli.document import Prose
from podarki.cli.files import cause_of
from podarki.cli.formats import fill
from podarki.cli.language import N_, _, can_show, current_language
from podarki.cli.options import json_wanted, option
from podarki.cli.render.terminal import emit_json, show
from podarki.cli.table.server.app import make_server
from podarki.cli.table.server.guard import Admission
from podarki.cli.table.server.jobs import Job
from podarki.cli.table.server.rehearsal import rehearse_in_background
from podarki.solvers.records import InvalidError

LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8777
_FAR_AWAY = "203.0.113.1", 9  # Kept for examples (RFC 5737), so it lies along the default route.


@command(
    "podarki serve",
    "podarki serve --lan",
    details=N_(
        "The games are those of the terminal: each can be begun in one and go on in the other. It"
        " serves until Ctrl-C."
    ),
)
@option(
    "--port",
    N_("The port; 0 is any free one. By default 8777, if it is free."),
    click.IntRange(0, 65535),
)
@option("--lan", N_("Let in phones on your network, by a secret link."), bool)
@option("--no-browser", N_("Do not open a browser."), bool)
def serve(port: int | None, lan: bool, no_browser: bool) -> None:
    addresses = _own_addresses() if lan else []
    admission = Admission() if lan else None
    with listen("0.0.0.0" if lan else LOOPBACK, port) as listener:
        port = listener.getsockname()[1]
        server = make_server([LOOPBACK, *addresses], port, admission, current_language())
        query = f"?token={admission.token}" if admission else ""
        local, *links = (f"http://{host}:{port}/{query}" for host in (LOOPBACK, *addresses))
        if json_wanted():
            emit_json({"url": (links or [local])[0], "local_url": local})
        with redirect_stdout(sys.stderr if json_wanted() else sys.stdout):
            _show_links(local, links, lan)
        sys.stdout.flush()
        if not no_browser:  # A browser in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[local], daemon=True).start()
        Job(rehearse_in_background)
        server.run([listener])


def listen(host: str, port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((host, _USUAL_PORT if port is None else port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise InvalidError("cannot-listen", port=port, cause=cause_of(error)) from None
        if port is not None:
            raise InvalidError("port-in-use", port=port) from None
        return listen(host, 0)
    # Else a reply's body waits 40 ms behind its headers. The connections inherit it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _own_addresses() -> list[str]:
    """This computer's: the default route's first, then the likeliest for a home network."""
    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = [IPv4Address(address) for address in found if isinstance(address, str)]
    usable = [str(one) for one in addresses if not (one.is_loopback or one.is_link_local)]
    routed = _address_of_default_route()
    return sorted(
        usable,
        key=lambda one: (one != routed, not one.startswith("192.168."), one.startswith("172.")),
    )


def _address_of_default_route() -> str | None:
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_FAR_AWAY)  # For UDP this only chooses a route, and sends nothing.
        return str(probe.getsockname()[0])
    return None


def _show_links(local: str, links: list[str], lan: bool) -> None:
    lines = [fill(_("On this computer: {url}"), url=local)]
    if links:
        lines.append(fill(_("On a phone in the same network: {url}"), url=links[0]))
        show(map(Prose, lines))
        segno.make(links[0], micro=False).terminal(sys.stdout, compact=can_show("▀▄█"), border=2)
        lines = [fill(_("If that does not open, try: {url}"), url=url) for url in links[1:]]
        lines.append(_("Whoever has the link can see and play your saved games."))
    elif lan:
        lines.append(_("This computer is in no network, so no phone can reach it."))
    else:
        lines.append(_("For phones, start it with --lan."))
    show(map(Prose, [*lines, _("Ctrl-C stops it. Every game stays saved.")]))
