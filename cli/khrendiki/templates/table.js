// Khrendiki in the browser: the sheet, the coach and play.
import { _, dialog, el, fill } from "../server/dom.js";
import { makeDeal } from "./table-deal.js";
import { makeSheet } from "./table-sheet.js";

export const emblem = () => ["JC", "JH", "JS"].map(cardElement);

export function mount(root, table) {
  const [felt, controls] = [el(".felt"), el(".controls")];
  const sheet = makeSheet(table), deal = makeDeal(table);
  root.append(felt, controls);

  function draw(game) {
    const { view } = game, outcome = view.outcome ?? view.board.outcome;
    const showsDeal = view.deal && (!game.over || view.one_deal);
    const [above, below] = showsDeal ? deal.parts(game) : sheet.parts(game);
    fill(felt, above);
    fill(controls, game.over ? [table.news(), table.ending(outcome)] : below);
    felt.querySelector(".deals")?.scrollTo(0, 1e6);
  }

  const tools = game => [
    game.view.deal && !game.view.one_deal && [_("Score sheet"), () => dialog(_("Score sheet"), close => sheet.summary(game, close))],
    ...(game.over ? [] : game.view.deal ? deal.tools(game) : sheet.tools(game)),
  ];

  return { draw, tools, key: name => (root.querySelector(".keypad") ? sheet : deal).key(name, root) };
}
