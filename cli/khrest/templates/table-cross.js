// The cross of the replay page, with a button over each place.
import { _, button, el } from "../server/dom.js";

export const LETTERS = ["n", "e", "s", "w", "c"];

export function tappableCross(parent, places, tap) {
  const cross = el("", { id: "cross" });
  const zones = Object.entries(places).map(([place, name]) =>
    button(`.zone.zone-${LETTERS[place]}`, "", () => tap(Number(place)), { "aria-label": name, "data-place": place }));
  parent.append(el(".cross", {}, cross, zones));
  const drawCards = makeCross(cross, places, _("(stock {n})"));
  return {
    draw(cards, target) {
      drawCards(cards);
      for (const zone of zones) {
        const place = Number(zone.dataset.place);
        zone.classList.toggle("target", place === target);
        zone.setAttribute("aria-description", cards.piles[place].join(" "));
      }
    },
  };
}
