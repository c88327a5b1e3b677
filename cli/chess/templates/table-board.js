// The board with a button on each square, and the boards of documents. pieces.js draws them.
import { _, button, dialog, el, fill } from "../server/dom.js";

const LAST = "#c8d42a88", ANNOUNCED = "#5b7fd088", LIFTED = "#ffd35cd0", PLAYED = "#c8202fb0";

export const man = letter => shape("svg", { viewBox: "0 0 45 45" }, shape("use", { href: `#man-${letter}` }));
export const dice = faces => el(".dice", { role: "img", "aria-label": faces.join(":") }, faces.map(die));

const squareName = square => "abcdefgh"[square % 8] + ((square >> 3) + 1);
const boardSvg = () => shape("svg", { class: "squares-drawn", viewBox: "0 0 360 360", role: "img", "aria-label": _("The board") });
const arrows = ({ played, better }, flipped) =>
  [played && pointer(played, flipped, PLAYED), better && pointer(better, flipped)].filter(Boolean);

// Gives the element, and what draws a state on it. `play` gets the line of the move that is tapped.
export function tappableBoard(flipped, play) {
  const svg = boardSvg(), squares = el(".squares"), drawMen = makeBoard(svg, flipped), pointers = svg.appendChild(shape("g", {}));
  let state, lifted = null;

  async function tap(square) {
    const moves = state.moves.filter(move => move.from === lifted && move.to === square);
    lifted = moves.length || lifted === square ? null : square;
    draw(state);
    const piece = move => man(state.mover ? move.promotion : move.promotion.toUpperCase());
    const move = moves.length < 2 ? moves[0] : await dialog(_("Promote to which piece?"), close =>
      el(".faces", {}, moves.map(option => button("", piece(option), () => close(option), { "aria-label": option.promotion }))));
    if (move) play(move.line);
  }

  function draw(latest, isNew = false) {
    state = latest;
    if (isNew) lifted = null;
    const marks = [[state.last, LAST], [state.pending?.squares, ANNOUNCED], [lifted === null ? null : [lifted], LIFTED]];
    const letters = drawMen(state.men, state.checks, marks.flatMap(([marked, colour]) => (marked ?? []).map(square => [square, colour])));
    pointers.replaceChildren(...arrows(state, flipped));
    fill(squares, Array.from({ length: 64 }, (_empty, at) => {
      const square = flipped ? at ^ 7 : at ^ 56;
      const arrival = state.moves.find(move => move.from === lifted && move.to === square);
      const departures = state.moves.filter(move => move.from === square), captures = letters[square ^ 56] !== " ";
      const kind = arrival ? (arrival.price ? "priced" : `target.${captures ? "capture" : ""}`) : lifted === null && departures.some(move => !move.price) ? "movable" : "";
      return button(`.${kind}`, arrival?.price && el("span", {}, arrival.price), () => tap(square),
        { disabled: !arrival && !departures.length, "aria-label": squareName(square) });
    }));
  }

  return [el(".board", {}, svg, squares), draw];
}

export function board(state) {
  if (!state.men) return null;
  const svg = boardSvg();
  makeBoard(svg)(state.men, state.checks ?? "", []);
  svg.append(...arrows(state, false));
  return el(".pictured", {}, svg, el(".row", {}, state.dice && dice(state.dice),
    state.banks && el("small", {}, _("Banks: {white} and {black}", { white: state.banks[0], black: state.banks[1] }))),
  state.played && state.better && el("small", {}, _("Red is the move that was made, and green the better one.")));
}
