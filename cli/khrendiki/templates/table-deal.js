// A deal: the field, the hands, and the actions that the server lists.
import { _, button, dialog, el } from "../server/dom.js";
import { askCard, cardPicker } from "../server/pickers.js";
import { cells, seat, seats } from "./table-field.js";

export function lessons({ view: { deal, result, one_deal: oneDeal, board } }) {
  const can = verb => deal.actions.some(action => action.verb === verb), acts = deal?.actions.length > 0;
  if (!acts) return [];
  return [
    can("take") && ["take", _("A line stands! Tap Take: its cards go to your hand, new ones fill their cells, and you act again.")],
    can("beat") && ["beat", _("You can beat: a card of your hand on a cell in a blue frame makes a line. Tap that cell. You take the line and the covered card, and yours comes back.")],
    can("pair") && ["pair", _("You drew one joker, and the other lies face up. Tap a card beside it: you take both, and score 100 more.")],
    can("flip") && ["flip", _("Gather the most points in your hand. In a turn you flip one face-down card: tap any.")],
    can("flip") && ["line", _("Three cards of one suit or one rank, in a row, a column or a diagonal, are a line. Flip a cell that could make one.")],
    can("draw") && ["draw", _("With no card face down, you may draw from the stock. The others do not see that card.")],
    deal.field.some(card => card[0] === "X") && ["joker", _("A joker stands for any card in a line. Who flips one goes on with his turn.")],
    ["points", _("An ace counts 11, a king 4, a queen 3, a jack 2, and the others their pips. Your points stand beside your name.")],
    ["sets", _("Jacks, queens and kings look poor, but three of a kind count many times their sum, and four still more. Collect them.")],
    can("pass") && !deal.stock && ["pass", _("The stock is gone. When everyone has passed in turn, the deal ends, and the most points win.")],
    !oneDeal && result && ["mountain", _("The match goes to {goal}, but a total stops at {foot}. The rest is the mountain: score it in one deal.", board)],
  ];
}

export const handsOf = ({ view: { deal, board, one_deal: oneDeal }, names }) => deal.hands.map(({ cards, hidden, points }, at) => ({
  name: names[at],
  cards: [...cards, ...Array(hidden).fill("?")],
  points: points + (hidden ? "+" : ""),
  note: !oneDeal && _("total {n}", { n: board.totals[at] }),
  secret: deal.secret,
  kind: `${at === deal.seat ? "acting" : ""}.${at === deal.viewer && deal.seat !== null ? "mine" : ""}`,
}));

export function makeDeal(table) {
  let question, late = false, isShared = false;

  // With real cards, a flip or one's own draw needs the card that showed.
  async function act({ deal, deck, unseen }, { verb, cell, line }) {
    const names = unseen && (verb === "flip" || (verb === "draw" && deal.seat === deal.viewer)), wasLate = late;
    const title = verb === "flip" ? _("Which card is in cell {n}?", { n: cell }) : _("Which card did you draw?");
    const card = names ? await askCard(title, deck, unseen) : "";
    if (isShared && verb === "draw") table.uncovered = deal.seat; // He sees it before the phone is passed.
    if (card !== undefined) table.send(wasLate ? line.replace("beat", "drawn") : `${line} ${card}`);
  }

  async function actOnCell(view, actions) {
    const beats = actions.filter(action => action.verb === "beat"), others = actions.filter(action => action.verb === "pair");
    const beatWith = card => beats.find(action => action.card === card);
    const sure = actions.length === 1 && (!view.unseen || !beats.length);
    const action = sure ? actions[0] : await dialog(_("Beat with which card?"), close => [
      beats.length > 0 && (view.deck
        ? cardPicker(view.deck, beats.map(beat => beat.card), card => close(beatWith(card)))
        : el(".choices", {}, beats.map(beat => button(".slot", cardElement(beat.card), () => close(beat), { "aria-label": cardLabel(beat.card), "data-pick": beat.card })))),
      others.map(pair => button("", _("Play the pair of jokers"), () => close(pair))),
    ]);
    if (action) act(view, action);
  }

  function field(view, actions, best) {
    const { deal } = view, draw = actions.find(action => action.verb === "draw");
    const decorate = (cell, card) => {
      const here = actions.filter(action => action.cell === cell);
      return [best?.cell === cell ? "best" : here.length && card !== "?" ? "beatable" : "", here.length > 0 ? () => actOnCell(view, here) : null];
    };
    const stock = button(`.slot.${best?.verb === "draw" ? "best" : ""}`, deal.stock > 0 && cardElement("?"), () => act(view, draw), { disabled: !draw, "aria-label": _("stock") });
    return el(".deal-room", {}, el(".deal", {}, cells(deal.field, decorate), el(".stock", {}, stock, el("small", {}, _("In the stock: {n}", { n: deal.stock })))));
  }

  function prompt({ view, names }) {
    const name = names[late ? view.late.seat : view.deal.seat];
    if (late) return _("{name}: tap the cell that was beaten.", { name });
    return view.deal.seat === view.deal.viewer && !isShared ? _("Your turn.") : _("To act: {name}", { name });
  }

  // On a shared phone, cards are shown at their holder's tap, and hidden again at his next.
  function covering({ view: { deal, covered }, names }) {
    if (covered) return button(".primary", _("{name}: show my cards", { name: names[deal.seat] }), () => table.uncover(deal.seat));
    return table.uncovered !== null && table.uncovered !== deal.seat && button(".primary", _("Hide my cards, and pass the phone"), () => table.uncover(null));
  }

  function parts(game) {
    const { view } = game, { deal } = view, best = table.advice?.state?.best;
    if (question !== (question = game.question)) late = false;
    isShared = game.seats.filter(one => one.mine).length > 1;
    const actions = late ? view.late.actions : deal.actions, hands = handsOf(game);
    const verbs = { take: _("Take"), draw: _("Draw a card"), pass: _("Pass") };
    const leads = action => (best ? action.line === best.line : action.verb === "take" || actions.length === 1);
    return [
      [
        seats(hands.filter((_hand, at) => at !== deal.viewer)),
        field(view, actions, best),
        deal.viewer !== null && seat(hands[deal.viewer]),
      ],
      [
        table.news(),
        (!late && table.adviceLine()) || el("p.prompt.turn", {}, prompt(game)),
        el(".row.actions", {},
          actions.filter(action => action.verb in verbs).map(action => button(leads(action) ? ".primary" : "", verbs[action.verb], () => act(view, action))),
          covering(game),
          deal.seat === deal.viewer && button(".quiet.hint", _("Hint"), () => table.advise())),
        view.late?.actions.length > 0 && button(".small", _("{name} beats with the drawn card", { name: game.names[view.late.seat] }), () => {
          late = !late;
          table.redraw();
        }, { "aria-pressed": late || null }),
      ],
    ];
  }

  async function correctCard({ deck, unseen }) {
    const old = await askCard(_("Which card was wrong?"), deck, deck.filter(card => !unseen.includes(card)));
    const right = old && await askCard(_("Which card is it really?"), deck, deck.filter(card => card !== old));
    if (right) table.send(`correct ${old} ${right}`);
  }

  const tools = ({ view }) => (view.unseen
    ? [[_("Correct a card"), () => correctCard(view)], [_("Only enter this deal's scores"), () => table.send("skip")]]
    : [view.deal.actions.length > 0 && [_("Odds"), () => table.show("odds")]]);

  function key(name, root) {
    const cell = /^[1-9]$/.test(name) && root.querySelector(`[data-cell="${name}"]`);
    if (cell) cell.click();
    return cell;
  }

  return { parts, tools, key };
}
