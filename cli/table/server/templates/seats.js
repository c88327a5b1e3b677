// Who sits where, and the links that bring other phones to the table.
import { api } from "./api.js";
import { _, button, dialog, el, fill, given } from "./dom.js";

// A QR code and its link, to this place of the page.
export function invitation(place) {
  const box = el(".invitation");
  api("invitation", null, { to: place }).then(({ link, code }) => link && fill(box,
    given.lan ? el("img", { src: code, alt: _("A QR code of the link") })
      : el("p.unsure", {}, _("The link opens only on this computer. For phones, start it with: podarki serve --lan")),
    el("input", { readonly: true, value: link, "aria-label": _("The link"), onfocus: event => event.target.select() })));
  return box;
}

// `sit` asks for seats. The dialogue follows the game while it is open.
export function makeSeats(id, sit) {
  let redraw = null;

  function show(game) {
    let invited = null, code = null, wasShort = false;
    dialog(_("Seats"), close => {
      const box = el(".menu.seating");
      redraw = latest => {
        const { seats } = (game = latest), free = seats.filter(seat => !seat.mine && !seat.taken);
        const isSeated = seats.some(seat => seat.mine), take = wanted => { sit(wanted); if (wanted.some(at => !free.some(one => one.seat === at))) close(); };
        if (wasShort && isSeated && !free.length) return close();
        wasShort = free.length > 0;
        const guest = free.find(({ seat }) => seat === invited) ?? (isSeated ? free[0] : null);
        const place = `/game/${id}${guest ? `/${guest.seat}` : ""}`;
        if (code?.place !== place) code = Object.assign(invitation(place), { place });
        fill(box,
          el("p.faint", {}, guest ? _("{name}: scan this code with your own phone, or open the link.", { name: guest.name })
            : isSeated ? _("Others can watch by this link. They see only what is public.") : _("Which of the players are you?")),
          (guest || isSeated) && code,
          seats.map(({ seat, name, mine, taken }) => el(".row", {},
            el("span", {}, el("b", {}, name), " ", el("small", {}, mine ? _("this phone") : taken ? _("another phone") : _("free"))),
            isSeated && !mine && !taken && seat !== guest.seat && button("", _("Invite"), () => { invited = seat; redraw(game); }),
            !mine && button(isSeated || taken ? ".quiet" : ".primary", _("That is me"), () => take([seat]), { "data-seat": seat }))),
          free.length > 0 && seats.length > 1 && !seats.some(seat => seat.taken)
            && button(".quiet", _("We all play on this phone"), () => sit(seats.map(({ seat }) => seat))));
      };
      redraw(game);
      return box;
    }).then(() => (redraw = null));
  }

  // A line for the table, while this phone has no seat or another seat is empty.
  function notice(game) {
    const free = game.seats.filter(seat => !seat.mine && !seat.taken).map(seat => seat.name);
    if (!game.seats.length || game.over) return null;
    if (!game.seats.some(seat => seat.mine)) return button(".notice", _("You are watching. Take a seat"), () => show(game));
    return free.length > 0 && button(".notice", _("Not here yet: {names}. Invite", { names: free.length > 2 ? free.length : free.join(", ") }), () => show(game));
  }

  return { show, notice, follow: game => redraw?.(game) };
}
