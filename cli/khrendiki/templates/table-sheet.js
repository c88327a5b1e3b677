// The score sheet: each player's way up the mountain, the deals, and a keypad.
import { _, button, choose, dialog, el, fill, kept } from "../server/dom.js";
import { askNumber, cardPicker, keypad } from "../server/pickers.js";

export function makeSheet(table) {
  let chosen = null, odds = {};
  const draft = {
    get text() { return kept.get(`${table.id} draft`) ?? ""; },
    set text(text) { kept.set(`${table.id} draft`, text); },
  };

  function askOdds({ revision, view }) {
    const standing = JSON.stringify(view.board);
    if (odds.standing === standing && (odds.seats || odds.revision === revision)) return;
    const asked = odds = { standing, revision };
    table.fetch("chances", true).then(found => {
      asked.seats = found?.seats;
      if (found) table.redraw();
    });
  }

  function climber({ board, sheet }, seat, asked) {
    const { names, totals, tries, foot, goal } = board, entered = sheet?.scores[seat], chance = sheet && odds.seats?.[seat];
    const select = () => { chosen = seat; table.redraw(); };
    return button(`.climber.${board.winners.includes(seat) ? "winner" : ""}`, [
      el("b.name", {}, names[seat]),
      el("small", {}, [
        sheet && seat === board.first && _("begins"),
        tries[seat] && _("tries left: {n}", { n: tries[seat] }),
      ].filter(Boolean).join(" · ")),
      el("span.total", {}, totals[seat], entered != null && el("em", {}, ` +${entered}`)),
      el("i.slope", { "--height": totals[seat] / goal, "--foot": foot / goal }),
      el("small.chance", {}, chance && _("odds {chance} ({interval})", { chance: chance[0], interval: chance[1] })),
    ], select, { "aria-current": seat === asked || null, "aria-label": `${names[seat]}: ${totals[seat]}`, disabled: !sheet });
  }

  async function correct(board, number, seat) {
    const title = _("Deal {n}, {name}", { n: number, name: board.names[seat] });
    const score = await askNumber(title, _("The right score"));
    if (score) table.send(`correct ${number} ${seat + 1} ${score}`);
  }

  // Only a sheet for real cards, which comes with its deck, can be corrected.
  function deals({ board, deck }, close) {
    const cell = (deal, at) => (score, seat) => el("td", {}, button("", [score, el("small", {}, deal.totals[seat])], () => {
      close?.();
      correct(board, at + 1, seat);
    }, { disabled: !deck, "aria-label": `${_("Deal {n}, {name}", { n: at + 1, name: board.names[seat] })}: ${score}` }));
    return board.deals.length > 0 && el(".scroll.deals", {}, el("table", {},
      el("tr", {}, el("th"), board.names.map(name => el("th", {}, name))),
      board.deals.map((deal, at) => el("tr", {}, el("th", {}, at + 1), deal.scores.map(cell(deal, at))))));
  }

  const climbers = (view, asked) => el(`.climbers.${view.board.names.length > 4 ? "many" : ""}`, {},
    view.board.names.map((_name, seat) => climber(view, seat, asked)));

  async function enter(seat, hand) {
    const typed = draft.text;
    draft.text = "";
    chosen = null;
    if (await table.send(`${seat + 1}: ${hand}`)) return;
    draft.text = typed;
    chosen = seat;
    table.redraw();
  }

  async function countCards({ board, deck }, seat) {
    const hand = await dialog(board.names[seat], close => {
      const box = el(".menu");
      let cards = [];
      const toggle = card => draw(cards = cards.includes(card) ? cards.filter(other => other !== card) : [...cards, card]);
      const draw = () => fill(box, cardPicker(deck, deck, toggle, cards), el(".row", {},
        cards.includes("X1") && cards.includes("X2") && button("", _("With the pair's +100"), () => close(`${cards.join(" ")} +100`)),
        button(".primary", _("OK"), () => close(cards.join(" ") || "0"))));
      draw();
      return box;
    });
    if (hand) enter(seat, hand);
  }

  function parts(game) {
    const { view } = game, { sheet, board } = view;
    const seat = sheet && (chosen ?? sheet.scores.indexOf(null));
    if (!sheet) return [[climbers(view), deals(view)]];
    askOdds(game);
    const mountain = sheet.essay_mountain;
    return [
      [
        climbers(view, seat),
        deals(view),
        mountain && button(".quiet", _("The essay's mountain for this many players is {n}. Use it", { n: mountain }), () => table.send("mountain auto")),
      ],
      [
        table.news(2),
        keypad(_("Deal {n}, {name}", { n: sheet.deal, name: board.names[seat] }), hand => enter(seat, hand), { draft }),
        button(".quiet", _("Count by the cards"), () => countCards(view, seat)),
      ],
    ];
  }

  async function outright({ board }) {
    const number = await choose(_("Who has won at once?"), board.names.map((name, seat) => [name, seat + 1]));
    if (number) table.send(`outright ${number}`);
  }

  function key(name, root) {
    if (/^\d$/.test(name)) root.querySelector(".display").focus(); // The digit then goes into it.
  }

  return {
    parts,
    key,
    summary: (game, close) => [climbers(game.view), deals(game.view, close)],
    tools: ({ view }) => [view.sheet.outright && [_("A win at once"), () => outright(view)]],
  };
}
