// A deal: the field, the hands, and the actions that the server lists.
import { _, button, dialog, el } from "../server/dom.js";
import { askCard, cardPicker } from "../server/pickers.js";

export function makeDeal(table) {
  let revision, best = null, uncovered = null, late = false;

  // With real cards, a flip or one's own draw needs the card that showed.
  async function act(view, deal, { verb, cell, line }) {
    const names = view.unseen && (verb === "flip" || (verb === "draw" && deal.seat === deal.viewer));
    const title = verb === "flip" ? _("Which card is in cell {n}?", { n: cell }) : _("Which card did you draw?");
    const card = names ? await askCard(title, view.deck, view.unseen) : "";
    if (card !== undefined) table.send(late ? line.replace("beat", "drawn") : `${line} ${card}`);
  }

  async function actOnCell(view, deal, actions) {
    const beats = actions.filter(action => action.verb === "beat"), pair = actions.find(action => action.verb === "pair");
    const beatWith = card => beats.find(action => action.card === card);
    const sure = actions.length === 1 && (!view.unseen || !beats.length);
    const action = sure ? actions[0] : await dialog(_("Beat with which card?"), close => [
      beats.length > 0 && (view.deck
        ? cardPicker(view.deck, beats.map(beat => beat.card), card => close(beatWith(card)))
        : el(".choices", {}, beats.map(beat => button(".slot", cardElement(beat.card), () => close(beat), { "aria-label": beat.card })))),
      pair && button("", _("Play the pair of jokers"), () => close(pair)),
    ]);
    if (action) act(view, deal, action);
  }

  function field(view, deal, actions) {
    const cells = deal.field.map((card, at) => {
      const here = actions.filter(action => action.cell === at + 1);
      const kind = best?.cell === at + 1 ? "best" : here.length && card !== "?" ? "beatable" : "";
      return button(`.slot.cell.${kind}`, card !== "-" && cardElement(card), () => actOnCell(view, deal, here),
        { disabled: !here.length, "data-cell": at + 1, "aria-label": `${at + 1}: ${card}` });
    });
    const draw = actions.find(action => action.verb === "draw");
    const stock = button(".slot", deal.stock > 0 && cardElement("?"), () => act(view, deal, draw), { disabled: !draw, "aria-label": _("stock") });
    return el(".deal", {}, el(".cells", {}, cells), el(".stock", {}, stock, el("small", {}, _("In the stock: {n}", { n: deal.stock }))));
  }

  function hand(view, deal, seat) {
    const { cards, hidden, points } = deal.hands[seat], { names, totals } = view.board;
    const held = [...cards, ...Array(hidden).fill("?")];
    return el(`section.seat.${seat === deal.seat ? "acting" : ""}.${seat === deal.viewer ? "mine" : ""}`, {},
      el("header", {}, el("b.name", {}, names[seat]), !view.one_deal && el("small", {}, _("total {n}", { n: totals[seat] })), el("em", {}, points, hidden > 0 && "+")),
      el(".hand", {}, held.map(card => el(`span.${deal.secret.includes(card) ? "secret" : ""}`, {}, cardElement(card)))));
  }

  function askBest() {
    table.fetch("best", true).then(found => {
      if (!found) return;
      best = found;
      table.redraw();
    });
  }

  async function uncover() {
    uncovered = await table.fetch("hand");
    table.redraw();
  }

  function prompt(view, deal) {
    const name = view.board.names[late ? view.late.seat : deal.seat];
    if (late) return _("{name}: tap the cell that was beaten.", { name });
    if (best) return best.text;
    return deal.seat === deal.viewer ? _("Your turn.") : _("To act: {name}", { name });
  }

  function parts(game) {
    const { view } = game;
    if (revision !== game.revision) {
      [revision, best, uncovered, late] = [game.revision, null, null, false];
      if (view.unseen && view.deal.seat === view.deal.viewer) askBest();
    }
    const deal = uncovered ?? view.deal, actions = late ? view.late.actions : deal.actions;
    const verbs = { take: _("Take"), draw: _("Draw a card"), pass: _("Pass") };
    const plain = actions.filter(action => action.verb in verbs);
    const others = deal.hands.map((_hand, seat) => seat).filter(seat => seat !== deal.viewer);
    const leads = action => (best ? action.line === best.line : action.verb === "take" || actions.length === 1);
    return [
      [
        el(`.seats.${others.length > 1 ? "many" : ""}`, {}, others.map(seat => hand(view, deal, seat))),
        field(view, deal, actions),
        deal.viewer !== null && hand(view, deal, deal.viewer),
      ],
      [
        table.news(),
        el(`p.prompt.${best ? "unsure" : ""}`, {}, prompt(view, deal)),
        el(".row.actions", {},
          plain.map(action => button(leads(action) ? ".primary" : "", verbs[action.verb], () => act(view, deal, action))),
          view.covered && !uncovered && button(".primary", _("Show my cards"), uncover),
          deal.seat === deal.viewer && button(".quiet", _("Hint"), () => table.show("hint", _("Hint")))),
        view.late?.actions.length > 0 && button("", _("{name} beats with the drawn card", { name: view.board.names[view.late.seat] }), () => {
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
    : [[_("Odds"), () => table.show("odds", _("Odds"))]]);

  function key(name, root) {
    const cell = /^[1-9]$/.test(name) && root.querySelector(`[data-cell="${name}"]`);
    if (cell) cell.click();
    return cell;
  }

  return { parts, tools, key };
}
