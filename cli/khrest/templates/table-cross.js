// The cross of the replay page, with a button over each place; and Khrest's boards in documents.
import { _, button, el } from "../server/dom.js";
import { chip } from "../server/pickers.js";

export const LETTERS = ["n", "e", "s", "w", "c"];
export const placeNames = () => [_("north"), _("east"), _("south"), _("west"), _("centre")];

// The cards are laid out by their box's size, so they are laid again whenever it changes.
function fittedCross(cross, places) {
  const drawCards = makeCross(cross, places, _("(stock {n})"));
  let shown = null;
  new ResizeObserver(() => shown && drawCards(shown)).observe(cross);
  return cards => drawCards((shown = cards));
}

export function tappableCross(parent, places, tap) {
  const cross = el(".places", { id: "cross" });
  const zones = Object.entries(places).map(([place, name]) =>
    button(`.zone.zone-${LETTERS[place]}`, "", () => tap(Number(place)), { "aria-label": name, "data-place": place }));
  parent.append(el(".cross", {}, cross, zones));
  const drawCards = fittedCross(cross, places);
  return (cards, target) => {
    drawCards(cards);
    for (const zone of zones) {
      const place = Number(zone.dataset.place);
      zone.classList.toggle("target", place === target);
      zone.setAttribute("aria-description", cards.piles[place].join(" "));
    }
  };
}

export const gestureParts = ([card, from, to, number]) =>
  [el("small", {}, number), chip(card), el("span", {}, `${placeNames()[from]} → ${placeNames()[to]}`)];

export function board(state) {
  if (state.gestures) return el(".gestures", {}, state.gestures.map(gesture => el(".gesture", {}, gestureParts(gesture))));
  const cross = el(".places");
  fittedCross(cross, placeNames())(state);
  return cross;
}
