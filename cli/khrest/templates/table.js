// Khrest in the browser: the coach, play, and a solution. cross.js draws the cards.
import { _, blocks, button, el, fill, iconButton, kept } from "../server/dom.js";
import { askCard, cardPicker, chip } from "../server/pickers.js";
import { LETTERS, tappableCross } from "./table-cross.js";

export { editors } from "./table-editor.js";
export const emblem = () => ["KH", "QS", "AD"].map(cardElement);

const FEW = 4;

// The table before a gesture. A card that is yet to be turned stays face down.
function tableBefore(walk, at) {
  const piles = walk.piles.map(pile => [...pile]);
  let turned = 0;
  for (const [, from, to] of walk.gestures.slice(0, at)) {
    piles[to].push(piles[from].pop());
    if (!piles[CENTRE].length && turned < walk.turned.length) piles[CENTRE].push(walk.turned[turned++]);
  }
  return { piles, stock: walk.stock - turned };
}

export function mount(root, table) {
  const [felt, controls] = [el(".felt"), el(".controls")];
  const [moves, track] = [el(".moves"), el(".row.track")];
  let game, view, cross, walk, hint = null, lifted = null, solveAsked = false;
  let at = 0; // How many gestures of the walk have been made with the real cards.
  root.append(felt, controls);

  const shown = () => (walk ? tableBefore(walk, at) : view);
  const numberAt = index => walk.gestures[index]?.[3] ?? walk.last + 1;
  const place = () => `${game.revision} ${walk?.last}`;

  function drawCross() {
    const gesture = lifted === null && walk?.gestures[at], cards = shown();
    cross.draw({ ...cards, moved: gesture ? gesture[0] : cards.piles[lifted]?.at(-1) }, gesture && gesture[2]);
  }

  function tap(to) {
    if (game.over || view.awaits_card) return;
    const empty = !shown().piles[to].length, from = lifted ?? (empty ? CENTRE : null);
    lifted = from === null ? to : null;
    drawCross();
    if (from === null || from === to) return;
    const made = view.deck && walk ? numberAt(at) - view.move : 0;
    table.send(`${made ? `after ${made} ` : ""}${LETTERS[from]} ${LETTERS[to]}`);
  }

  function goTo(index) {
    at = Math.max(0, Math.min(walk.gestures.length, index));
    lifted = null;
    kept.set(table.id, { place: place(), at });
    drawCross();
    drawMoves();
  }

  function drawMoves() {
    const count = walk.gestures.length, first = Math.min(at, count - 1) - Math.min(at, count - 1) % FEW;
    fill(moves, walk.gestures.slice(first, first + FEW).map(([card, from, to, number], row) =>
      button(`.gesture.${first + row < at ? "made" : ""}`, [el("small", {}, number), chip(card), el("span", {}, `${view.places[from]} → ${view.places[to]}`)],
        () => goTo(first + row + (first + row === at)), { "aria-current": first + row === at || null, "aria-label": `${number}. ${card}: ${view.places[from]} → ${view.places[to]}` })));
    if (!track.firstChild) return;
    const [back, slider, box, next] = track.children;
    slider.value = at;
    box.value = Math.min(numberAt(at), walk.last);
    back.disabled = at === 0;
    next.disabled = at === count;
  }

  function drawTrack() {
    const { gestures } = walk, byNumber = number => gestures.findLastIndex(gesture => gesture[3] <= number);
    track.replaceChildren(...gestures.length <= FEW ? [] : [
      iconButton("back", _("The moves before"), () => goTo(FEW * Math.ceil(at / FEW - 1))),
      el("input", { type: "range", max: gestures.length, "aria-label": _("Step of the game"), oninput: event => goTo(Number(event.target.value)) }),
      el("input", { type: "number", min: numberAt(0), max: walk.last, "aria-label": _("Go to move"), onchange: event => goTo(byNumber(Number(event.target.value))) }),
      button(".primary", _("Next"), () => goTo(FEW * Math.floor(at / FEW + 1))),
    ]);
  }

  async function askHint() {
    hint = await table.fetch("hint");
    if (hint) hint.revision = game.revision;
    table.redraw();
  }

  async function correctCard() {
    const old = await askCard(_("Which card was wrong?"), view.deck, view.turned);
    const right = old && await askCard(_("Which card is it really?"), view.deck, [...view.unseen, ...view.turned].filter(card => card !== old));
    if (right) table.send(`correct ${old} ${right}`);
  }

  function coachControls() {
    if (!view.awaits_card && !walk) return el(".row", {}, !view.stuck && button("", _("Look again"), () => table.send("")), button(".primary", _("Review"), table.review));
    if (!view.unseen.length) return button(".primary.big", _("I have made the moves"), () => table.send("done"));
    const prompt = view.awaits_card ? _("Turn the top card of the stock, and tap it here.") : _("Make the moves, then tap the card that is turned.");
    return [el("p.prompt.faint", {}, prompt), cardPicker(view.deck, view.unseen, card => table.send(card))];
  }

  function playControls() {
    if (view.solving) return button(".primary.big", _("Solve"), () => table.send("solve"));
    return [
      view.stuck ? el("p.prompt.bad", {}, _("Stuck: no moves turn another card. Undo, or see the review."))
        : !walk && el("p.prompt.faint", {}, _("Tap a pile, and then the place where its top card goes.")),
      el(".row", {},
        view.stuck && button(".primary", _("Review"), table.review),
        walk ? button(".primary", _("Make these moves"), () => table.send("done")) : button("", _("Hint"), askHint)),
    ];
  }

  function draw(state) {
    ({ view } = game = state);
    if (hint?.revision !== game.revision) hint = null;
    cross ??= tappableCross(felt, view.places, tap);
    root.classList.toggle("coached", Boolean(view.deck) && !game.over);
    walk = view.walk ?? hint?.walk;
    const left = kept.get(table.id);
    at = walk && left?.place === place() ? left.at : 0;
    lifted = null;
    if (walk) drawTrack(), drawMoves();
    fill(controls,
      view.deck && game.news[0] && table.news(2),
      el(".verdict", {}, blocks(view.verdict ?? hint?.verdict ?? [])),
      walk && [moves, track],
      game.over ? table.ending(view.outcome) : view.deck ? coachControls() : playControls());
    drawCross();
    if (view.solving && !game.undo && !game.redo && !solveAsked) {
      solveAsked = true;
      table.send("solve");
    }
  }

  function key(name) {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -FEW, PageDown: FEW, Home: -Infinity, End: Infinity }[name];
    if (walk && step) goTo(at + step);
    return walk && step;
  }

  // A table in a review: a row for each pile that holds a card, bottom card first.
  const board = ({ piles }) => el("", {}, piles.map((pile, at) => pile.length > 0 && el("p.pile-row", {}, `${view.places[at]}: `, pile.map(card => chip(card)))).filter(Boolean));

  return { draw, key, board, resize: () => cross && drawCross(), tools: () => [view.turned?.length && [_("Correct a card"), correctCard]] };
}
