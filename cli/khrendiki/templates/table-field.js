// The field and the hands, at a table and in documents.
import { _, button, dialog, el } from "../server/dom.js";

// `decorate` gives a cell's class, and what a tap on it does.
export const cells = (field, decorate) => el(".cells", {}, field.map((card, at) => {
  const [kind, onclick] = decorate(at + 1, card);
  return button(`.slot.cell.${kind}`, card !== "-" && cardElement(card), onclick, { disabled: !onclick, "data-cell": at + 1, "aria-label": `${at + 1}: ${cardLabel(card)}` });
}));

// A tap shows its cards large, since eight hands leave each little room.
export function seat({ name, cards, points, note, secret = [], kind = "" }) {
  const hand = () => cards.map(card => el(`span.${secret.includes(card) ? "secret" : ""}`, {}, cardElement(card)));
  const enlarge = () => dialog(name, () => [el(".choices", {}, hand()), !cards.length && el("p.faint", {}, _("No cards yet.")),
    secret.some(card => cards.includes(card)) && el("p.faint", {}, _("Only you can see the cards in a yellow frame."))]);
  return button(`.seat.${kind}`, [
    el("header", {}, el("b.name", {}, name), el("em", {}, points)),
    el(".held", {}, el(".hand", {}, hand()), note && el("small", {}, note)),
  ], enlarge);
}

export const seats = all => el(`.seats.${all.length > 3 ? "many" : ""}`, {}, all.map(seat));

export function board({ field, cells: marked = [], better, hands, names, scores, actor }) {
  if (!field) return null;
  const kind = cell => [cell === better ? "best" : marked.includes(cell) ? "beatable" : ""];
  const hand = (text, at) => ({
    name: names[at], cards: text.split(" ").filter(Boolean), points: scores[at] + (text.includes("?") ? "+" : ""), kind: at === actor ? "acting" : "",
  });
  return el(".pictured-field", {}, cells(field.split(" "), kind), hands && seats(hands.map(hand)),
    hands && better && el("small", {}, marked.length ? _("Yellow is the better cell, and blue the one that was played.") : _("Yellow is the better cell.")));
}
