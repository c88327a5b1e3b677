// A deal or a position, entered by tapping its cards. The server says whether it is possible.
import { _, button, choose, el, fill, iconButton, kept } from "../server/dom.js";
import { cardPicker, chip, deckOf } from "../server/pickers.js";

const DRAFT = "khrest-layout";

function layoutEditor(answers, begin) {
  const names = { stock: _("stock"), N: _("north"), E: _("east"), S: _("south"), W: _("west"), centre: _("centre") };
  const eachPile = make => Object.fromEntries(Object.keys(names).map(label => [label, make(label)]));
  const element = el(".editor"), earlier = [];
  // The cards of a larger deck stay in the draft, and come back with that deck.
  let draft = kept.get(DRAFT) ?? eachPile(() => []), open = "stock", chosen = null, inserting = false;

  function change(piles) {
    earlier.push(draft);
    [draft, chosen, inserting] = [piles, null, false];
    draw();
  }

  const changeEach = replace => change(eachPile(label => draft[label].flatMap(replace)));

  // A card that lies elsewhere changes places with the chosen one, or moves in front of it.
  function pick(card) {
    if (!chosen) change({ ...draft, [open]: [...draft[open], card] });
    else if (inserting) changeEach(old => (old === chosen ? [card, old] : old === card ? [] : old));
    else changeEach(old => (old === chosen ? card : old === card ? chosen : old));
  }

  function advice(cards) {
    if (chosen) return inserting ? _("Tap the card that goes before it.") : _("Tap the card that takes its place.");
    if (cards.length) return _("To change a card, tap it above.");
    return open === "stock" ? _("Tap the cards in the order that they will be turned.") : _("Tap this pile's cards, from the bottom one up.");
  }

  function draw() {
    const deck = deckOf(answers.deck), piles = eachPile(label => draft[label].filter(card => deck.includes(card)));
    const placed = Object.values(piles).flat(), left = deck.filter(card => !placed.includes(card));
    const layout = stock => Object.entries({ ...piles, stock }).map(([label, cards]) => `${label}: ${cards.join(" ") || "-"}`).join("; ");
    const set = change => () => { change(); draw(); };
    if (!piles[open].includes(chosen)) [chosen, inserting] = [null, false];
    kept.set(DRAFT, draft);

    async function solve() {
      const tapped = { ...answers, deal: null, layout: layout([...piles.stock, ...left]) };
      const options = [left.length < 2 && [_("The cards that I tapped"), tapped], [_("The deal number {n}", { n: answers.deal }), answers]];
      const meant = answers.deal == null ? tapped : placed.length ? await choose(_("Which one is to be solved?"), options) : answers;
      if (meant) begin("khrest-solve", meant);
    }

    fill(element,
      el(".piles", {}, Object.entries(names).map(([label, name]) =>
        button("", [name, el("small", {}, piles[label].length)], set(() => (open = label)), { "aria-pressed": label === open || null, "aria-label": name }))),
      el(".panel.laid", {}, piles[open].map(card =>
        button("", chip(card), set(() => (chosen = chosen === card ? null : card)), { "aria-current": card === chosen || null }))),
      el("p.prompt.faint.note", {}, advice(piles[open])),
      cardPicker(deck, chosen ? deck.filter(card => card !== chosen) : left, pick),
      el(".row", {},
        iconButton("undo", _("Undo"), set(() => (draft = earlier.pop())), !earlier.length),
        chosen ? [
          button("", _("Insert before it"), set(() => (inserting = !inserting)), { "aria-pressed": inserting || null }),
          button("", _("Take it out"), () => changeEach(old => (old === chosen ? [] : old))),
        ] : [
          button("", _("Clear"), () => change(eachPile(() => [])), { disabled: !placed.length }),
          placed.length > 0 && !piles.stock.length && left.length > 1
            ? button(".primary", _("Coach me from here"), () => begin("khrest-coach", { ...answers, layout: layout(["?"]) }))
            : button(".primary", _("Solve"), solve, { disabled: left.length > 1 && answers.deal == null }),
        ]));
  }

  return { element, draw };
}

export const editors = { "khrest-solve": layoutEditor };
