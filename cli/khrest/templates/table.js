// Khrest in the browser: the coach, play, and a solution. cross.js draws the cards.
import { blocks } from "../server/documents.js";
import { _, button, dialog, el, fill, iconButton, kept, toast } from "../server/dom.js";
import { askCard, cardPicker } from "../server/pickers.js";
import { LETTERS, board, gestureParts, tappableCross } from "./table-cross.js";

export { board };
export { editors } from "./table-editor.js";
export const emblem = () => ["KH", "QS", "AD"].map(cardElement);

export const lessons = ({ view: { piles, stock, stuck } }) => [
  stuck && ["stuck", _("No card can be laid any more. The arrow at the top takes your moves back.")],
  ["turn", _("The deck lies in the centre, and its top card is turned. Tap an empty side to lay it there; the next is then turned.")],
  ["fit", _("A card may also lie on an equal or higher one; the ace is lowest. Tap the centre, and then a side.")],
  ["clash", _("The two suits of one colour clash: ♥ never lies on ♦, nor ♣ on ♠, nor the other way round.")],
  ["goal", _("You win when each suit is on its own side, from the king up to the ace. The sign beside a side says which.")],
  piles.flat().length > 4 && ["across", _("A side's top card may go onto the centre's, if it fits there. That is the only way to another side. Tap its pile, and then the place.")],
  ["hint", _("A sure way: keep ♥ with ♣ on two sides, and ♦ with ♠ on the other two. Hint shows the moves.")],
  !stock && ["home", _("No card is face down now, so an empty centre takes any card. Bring each suit home.")],
];

const FEW = 4, BOOKMARK_DELAY = 400;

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
  const [moves, track, footing] = [el(".moves"), el(".row.track"), el(".footing")];
  let game, view, drawCards, walk, place, marking, lifted = null, solveAsked = false, followsHint = false;
  let at = 0; // How many gestures of the walk have been made with the real cards, or previewed.
  root.append(felt, controls);

  const shown = () => (walk ? tableBefore(walk, at) : view);
  const numberAt = index => walk.gestures[index]?.[3] ?? walk.last + 1;
  const indexOf = number => (number > walk.last ? walk.gestures.length : Math.max(0, walk.gestures.findLastIndex(gesture => gesture[3] <= number)));
  const isPreview = () => at > 0 && !view.deck && !view.ending;

  function drawCross() {
    const gesture = lifted === null && walk?.gestures[at], cards = shown();
    drawCards({ ...cards, moved: gesture ? gesture[0] : cards.piles[lifted]?.at(-1) }, gesture && gesture[2]);
    felt.classList.toggle("preview", isPreview());
  }

  function tap(to) {
    if (isPreview()) return goTo(0);
    if (view.outcome || view.awaits_card) return;
    const empty = !shown().piles[to].length, from = lifted ?? (empty ? CENTRE : null);
    lifted = from === null ? to : null;
    drawCross();
    if (from === null || from === to) return;
    const made = walk ? numberAt(at) - view.move : 0, [, hintedFrom, hintedTo] = walk?.gestures[0] ?? [];
    followsHint = from === hintedFrom && to === hintedTo && walk.gestures.length > 1;
    table.send(`${made ? `after ${made} ` : ""}${LETTERS[from]} ${LETTERS[to]}`);
  }

  function goTo(index) {
    at = Math.max(0, Math.min(walk.gestures.length, index));
    lifted = null;
    if (view.ending) {
      const number = numberAt(at);
      clearTimeout(marking);
      marking = setTimeout(() => table.bookmark(number).then(() => (marking = null)), BOOKMARK_DELAY);
    }
    if (view.deck || view.ending) kept.set(table.id, { place, at });
    drawWalk();
  }

  function drawWalk() {
    drawCross();
    fill(footing, view.outcome ? endControls() : view.deck ? coachControls() : playControls());
    if (!walk) return;
    const count = walk.gestures.length, first = Math.min(at, count - 1) - Math.min(at, count - 1) % FEW;
    fill(moves, walk.gestures.slice(first, first + FEW).map((gesture, row) =>
      button(`.gesture.${first + row < at ? "made" : ""}`, gestureParts(gesture), () => goTo(first + row + (first + row === at)), { "aria-current": first + row === at || null })));
    if (!track.firstChild) return;
    const [back, slider, box, next] = track.children;
    slider.value = at;
    box.value = Math.min(numberAt(at), walk.last);
    back.disabled = at === 0;
    next.disabled = at === count;
  }

  function drawTrack() {
    const count = walk?.gestures.length ?? 0;
    track.replaceChildren(...count <= FEW && !view.ending ? [] : [
      iconButton("back", _("The moves before"), () => goTo(FEW * Math.ceil(at / FEW - 1))),
      el("input", { type: "range", max: count, "aria-label": _("Step of the game"), oninput: event => goTo(Number(event.target.value)) }),
      el("input", { type: "number", min: numberAt(0), max: walk.last, "aria-label": _("Go to move"), onchange: event => goTo(indexOf(Number(event.target.value))) }),
      button(".primary", _("Next"), () => goTo(FEW * Math.floor(at / FEW + 1))),
    ]);
  }

  async function correctCard() {
    const old = await askCard(_("Which card was wrong?"), view.deck, view.turned);
    const right = old && await askCard(_("Which card is it really?"), view.deck, [...view.unseen, ...view.turned].filter(card => card !== old));
    if (right) table.send(`correct ${old} ${right}`);
  }

  function endControls() {
    const left = walk ? walk.last + 1 - numberAt(at) : 0;
    return left ? el("p.prompt.good", {}, _("These moves win. Moves left: {left} of {all}.", { left, all: walk.last })) : table.ending(view.outcome);
  }

  // Tapping the next card says that the moves were made, so it waits until they are shown.
  function coachControls() {
    if (!view.awaits_card && table.advice && !walk) return el(".row", {}, button("", _("Look again"), () => table.advise()), button(".primary", _("Review"), table.review));
    if (!view.unseen.length) return button(".primary.big", _("I have made the moves"), () => table.send("done"), { disabled: !walk });
    const prompt = view.awaits_card ? _("Turn the top card of the stock, and tap it here.") : _("Make the moves, then tap the card that is turned.");
    return [el("p.prompt.faint", {}, prompt), cardPicker(view.deck, view.awaits_card || walk ? view.unseen : [], card => table.send(card))];
  }

  function playControls() {
    if (view.solving) {
      const isFinal = view.verdict.some(block => block.tone === "bad");
      return el(".row", {}, el("a.button", { href: "#/new/khrest-solve" }, _("Change the cards")), !isFinal && button(".primary", _("Solve"), () => table.send("solve")));
    }
    if (isPreview()) return button(".notice", _("This is only a preview. Back to the table"), () => goTo(0));
    return [
      view.stuck ? el("p.prompt.bad", {}, _("Stuck: no moves turn another card. Undo, or see the review."))
        : !walk && el("p.prompt.faint", {}, _("Tap a pile, and then the place where its top card goes.")),
      el(".row", {},
        view.stuck && button(".primary", _("Review"), table.review),
        walk ? button(".primary", _("Make these moves"), () => table.send("done")) : button(".hint", _("Hint"), () => table.advise())),
    ];
  }

  function draw(state) {
    ({ view } = game = state);
    drawCards ??= tappableCross(felt, view.places, tap);
    root.classList.toggle("coached", Boolean(view.deck) && !view.outcome);
    walk = view.ending ?? table.advice?.state;
    if (place !== (place = `${game.question} ${walk?.last}`)) {
      const left = kept.get(table.id);
      at = walk && left?.place === place ? left.at : 0;
      lifted = null;
      clearTimeout(marking);
      marking = null;
    }
    if (view.ending && view.bookmark && !marking) at = indexOf(view.bookmark);
    drawTrack();
    const awaited = view.deck && !view.outcome && !view.awaits_card && !table.advice;
    fill(controls,
      view.deck && game.news.length > 0 && el("p.correction", { role: "alert" }, game.news.join(" ")),
      el(".verdict", {}, blocks([...view.verdict, ...table.advice?.blocks.filter(block => !block.state) ?? []]), awaited && el("p.faint", {}, "…")),
      walk ? [moves, track] : awaited && el(".moves"),
      footing);
    drawWalk();
    if (view.solving && !view.outcome && !game.undo && !game.redo && !solveAsked) {
      solveAsked = true;
      table.send("solve", game.question);
    }
  }

  function adviser({ view: { deck, awaits_card: awaitsCard, outcome } }) {
    const isWanted = deck ? !awaitsCard : followsHint;
    followsHint = false;
    return isWanted && !outcome && "hint";
  }

  function key(name) {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -FEW, PageDown: FEW, Home: -Infinity, End: Infinity }[name];
    if (walk && step) goTo(at + step);
    return walk && step;
  }

  const walking = act => outcome => (walk ? act(outcome) : toast(_("No moves are being shown. Type hint to get some.")));
  const verbs = {
    next: walking(() => key("PageDown")),
    prev: walking(() => key("PageUp")),
    goto: walking(({ rest }) => (/^\d+$/.test(rest) ? goTo(indexOf(Number(rest))) : toast(_("The moves shown are numbered from {first} to {last}.", { first: numberAt(0), last: walk.last })))),
    all: walking(() => dialog(_("All the moves"), () => board({ gestures: walk.gestures }))),
  };

  const tools = () => [!view.outcome && !view.awaits_card && [_("Why"), () => table.show("why")], view.turned?.length && [_("Correct a card"), correctCard], walk && [_("All the moves"), verbs.all]];
  return { draw, key, adviser, verbs, tools };
}
