// Khrendiki in the browser: the sheet, the coach and play.
import { _, button, el, fill, kept, settle } from "../server/dom.js";
import { makeDeal } from "./table-deal.js";
import { seats } from "./table-field.js";
import { makeSheet } from "./table-sheet.js";

export { lessons } from "./table-deal.js";
export { board } from "./table-field.js";
export const emblem = () => ["JC", "JH", "JS"].map(cardElement);

export function mount(root, table) {
  const [felt, controls] = [el(".felt"), el(".controls")];
  const sheet = makeSheet(table), deal = makeDeal(table), dismissed = `${table.id} result`;
  const keyOf = ({ number, scores }) => `${number} ${scores}`;
  root.append(felt, controls);

  // The last deal's hands and scores stay until this phone's person has seen them.
  function result({ view: { result: last, board, one_deal: oneDeal }, names }) {
    const hand = (cards, at) => ({
      name: names[at], cards, points: last.scores[at], note: !oneDeal && _("total {n}", { n: board.totals[at] }),
      kind: last.scores[at] === Math.max(...last.scores) ? "winner" : "",
    });
    const goOn = () => { kept.set(dismissed, keyOf(last)); settle(); table.redraw(); };
    return [
      el(".result.scroll", {}, !oneDeal && el("h2", {}, _("Deal {n}", { n: last.number })), seats(last.hands.map(hand)), last.lines?.map(line => el("p", {}, line))),
      button(".primary.big.dismiss", _("The next deal"), goOn),
    ];
  }

  function draw(game) {
    const { view } = game;
    if (!view.board) return;
    const showsResult = view.result && (game.over || (view.deal && kept.get(dismissed) !== keyOf(view.result)));
    const [above, below] = showsResult ? result(game) : view.sheet === undefined || (view.deal && !view.sheet) ? deal.parts(game) : sheet.parts(game);
    fill(felt, above);
    fill(controls, game.over ? table.ending(view.outcome) : below);
    felt.querySelector(".deals")?.scrollTo(0, 1e6);
  }

  const tools = game => [
    game.view.result !== undefined || game.view.deal ? !game.view.one_deal && [_("Score sheet"), () => sheet.showAll(game)] : null,
    ...(game.view.deal && !game.over ? deal.tools(game) : []),
    ...(game.view.sheet ? sheet.tools(game) : []),
  ];

  const adviser = ({ view }) => view.unseen && view.deal.seat === view.deal.viewer && "best";
  return { draw, tools, adviser, key: name => (root.querySelector(".keypad") ? sheet : deal).key(name, root) };
}
