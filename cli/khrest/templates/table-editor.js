// A deal or a position, entered by tapping its cards. The server says whether it is possible.
import { _, button, el, fill, kept } from "../server/dom.js";
import { cardPicker, chip, deckOf } from "../server/pickers.js";

const DRAFT = "khrest-layout";

function layoutEditor(answers, begin) {
  const names = { stock: _("stock"), N: _("north"), E: _("east"), S: _("south"), W: _("west"), centre: _("centre") };
  const empty = () => Object.fromEntries(Object.keys(names).map(label => [label, []]));
  const element = el(".editor");
  let piles = kept.get(DRAFT) ?? empty(), open = "stock";

  function change(cards) {
    piles[open] = cards;
    draw();
  }

  function draw() {
    const deck = deckOf(answers.deck);
    for (const label in piles) piles[label] = piles[label].filter(card => deck.includes(card));
    kept.set(DRAFT, piles);
    const placed = Object.values(piles).flat(), left = deck.filter(card => !placed.includes(card));
    const text = stock => Object.entries({ ...piles, stock }).map(([label, cards]) => `${label}: ${cards.join(" ") || "-"}`).join("; ");
    const start = (table, stock) => () => begin(table, { ...answers, layout: text(stock) });
    const begun = placed.length > piles.stock.length;
    fill(element,
      el(".piles", {}, Object.entries(names).map(([label, name]) =>
        button("", [name, el("small", {}, piles[label].length)], () => { open = label; draw(); }, { "aria-pressed": label === open || null, "aria-label": name }))),
      el(".panel.laid", {}, piles[open].map(card => button("", chip(card), () => change(piles[open].filter(other => other !== card)), { title: _("Take this card back") })),
        !piles[open].length && el("p.faint", {}, open === "stock" ? _("Tap the cards in the order that they will be turned.") : _("Tap this pile's cards, from the bottom one up."))),
      cardPicker(deck, left, card => change([...piles[open], card])),
      el(".row", {},
        button("", _("Clear"), () => { piles = empty(); draw(); }, { disabled: !placed.length }),
        begun && !piles.stock.length && left.length > 1 && button("", _("Coach me from here"), start("khrest-coach", ["?"])),
        button(".primary", _("Solve"), start("khrest-solve", [...piles.stock, ...left]), { disabled: left.length > 1 && answers.deal == null })));
  }

  return { element, draw };
}

export const editors = { "khrest-solve": layoutEditor };
