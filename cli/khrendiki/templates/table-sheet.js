// The score sheet: each player's way up the mountain, the deals, and a keypad.
import { _, button, choose, dialog, el, fill, kept } from "../server/dom.js";
import { askNumber, cardPicker, keypad } from "../server/pickers.js";
import { handsOf } from "./table-deal.js";
import { seats } from "./table-field.js";

const FEW_PLAYERS = 4;

export function makeSheet(table) {
  let chosen = null, odds = {}, isSending = false;
  // What has been typed, with the question that was on the screen at its first digit.
  let draft = kept.get(`${table.id} score`);
  const setDraft = value => kept.set(`${table.id} score`, (draft = value));

  function askOdds({ view }) {
    const standing = JSON.stringify(view.board);
    if (odds.standing === standing) return;
    const asked = odds = { standing };
    table.fetch("odds", { isQuiet: true }).then(({ blocks }) => {
      asked.seats = blocks?.find(block => block.state)?.state.chances;
      if (asked.seats) table.redraw();
    });
  }

  const questionTo = ({ view: { sheet }, names, question }, seat) =>
    ({ seat, question: sheet.questions[seat] ?? question, label: _("Deal {n}, {name}", { n: sheet.deal, name: names[seat] }) });

  function climber(game, seat, asked) {
    const { board, sheet } = game.view, { totals, tries, foot, goal } = board, entered = sheet?.scores[seat], chance = sheet && odds.seats?.[seat];
    function select() {
      chosen = seat;
      if (draft) setDraft({ ...draft, ...questionTo(game, seat) });
      table.redraw();
    }
    const notes = [sheet && seat === board.first && _("begins"), tries[seat] && (tries[seat] > 1 ? _("tries left: {n}", { n: tries[seat] }) : _("the last try"))];
    return button(`.climber.${board.winners.includes(seat) ? "winner" : ""}`, [
      el("b.name", {}, game.names[seat]),
      el("span.total", {}, totals[seat]),
      el("i.slope", { "--height": totals[seat] / goal, "--foot": foot / goal }),
      el("small.notes", {}, notes.filter(Boolean).join(" · "), el(".chance", {}, chance && _("chance {chance}", { chance }))),
      el("em", {}, entered != null && `+${entered}`),
    ], select, { "aria-current": seat === asked || null, "aria-label": `${game.names[seat]}: ${totals[seat]}`, disabled: asked === undefined });
  }

  const climbers = (game, asked) => el(`.climbers.${game.names.length > 3 ? "many" : ""}`, {}, game.names.map((_name, seat) => climber(game, seat, asked)));

  // Only a sheet for real cards, which comes with its deck, can be corrected.
  function deals({ view: { board, deck }, names }, close) {
    const cell = (deal, number, seat) => {
      const title = _("Deal {n}, {name}", { n: number, name: names[seat] });
      return el("td", {}, button("", [deal.scores[seat], el("small", {}, deal.totals[seat])], () => {
        close?.();
        table.insist((typed, error) => askNumber(title, _("The right score"), { typed, error }), score => `correct ${number} ${seat + 1} ${score}`);
      }, { disabled: !deck, "aria-label": `${title}: ${deal.scores[seat]}` }));
    };
    // Eight names have no room in one row, so each four get a table.
    const part = first => {
      const some = names.slice(first, first + FEW_PLAYERS);
      return el("table", {}, el("tr", {}, el("th"), some.map(name => el("th", {}, name))),
        board.deals.map((deal, at) => el("tr", {}, el("th", {}, at + 1), some.map((_name, seat) => cell(deal, at + 1, first + seat)))));
    };
    return board.deals.length > 0 && el(".scroll.deals", {}, part(0), names.length > FEW_PLAYERS && part(FEW_PLAYERS));
  }

  const showAll = game => dialog(_("Score sheet"), close => [climbers(game), deals(game, close)]);

  async function enter({ seat, question }, hand) {
    if (isSending) return;
    isSending = true;
    if (await table.send(`${seat + 1}: ${hand}`, question)) {
      setDraft(null);
      chosen = null;
    }
    isSending = false;
    table.redraw();
  }

  // The coach knows a part of the hand, and which cards the rest may be.
  async function countCards({ view: { deck, deal, unseen }, names }, asked) {
    const { cards: known = [], hidden } = deal?.hands[asked.seat] ?? {};
    const hand = await dialog(names[asked.seat], close => {
      const box = el(".menu");
      const draw = picked => {
        const cards = [...known, ...picked], disabled = Boolean(deal) && picked.length !== hidden;
        const toggle = card => draw(picked.includes(card) ? picked.filter(other => other !== card) : [...picked, card]);
        fill(box, deal && el("p.faint", {}, _("Tap the cards that were not seen: {n} of {all}.", { n: picked.length, all: hidden })),
          cardPicker(deck, unseen ?? deck, toggle, picked), el(".row", {},
            cards.includes("X1") && cards.includes("X2") && button("", _("With the pair's +100"), () => close(`${cards.join(" ")} +100`), { disabled }),
            button(".primary", _("OK"), () => close(cards.join(" ") || "0"), { disabled })));
      };
      draw([]);
      return box;
    });
    if (hand) enter(asked, hand);
  }

  function pad(game, asked) {
    const isStale = draft && draft.question !== questionTo(game, draft.seat).question;
    const typed = text => {
      const hadOther = draft && !text;
      setDraft(text ? { ...(draft ?? asked), text } : null);
      if (hadOther) table.redraw();
    };
    return [
      isStale ? el("p.stale", {}, _("That score has been entered meanwhile. Erase this one, or tap the player that it is for.")) : table.news(),
      keypad((draft ?? asked).label, hand => enter(draft ?? asked, hand), {
        typed: draft?.text, onchange: typed, isLocked: () => isSending, extra: button(".by-cards", _("By the cards"), () => countCards(game, asked)),
      }),
    ];
  }

  function parts(game) {
    const { sheet, board, deal } = game.view, isMany = game.names.length > FEW_PLAYERS;
    const past = isMany ? board.deals.length > 0 && button(".small.past", _("Deals played: {n}.", { n: board.deals.length }), () => showAll(game)) : deals(game);
    if (!sheet) return [[climbers(game), past]];
    const asked = questionTo(game, chosen ?? sheet.scores.indexOf(null));
    if (deal) {
      const hands = handsOf(game).map((hand, at) => ({ ...hand, points: sheet.scores[at] ?? hand.points, kind: at === asked.seat ? "acting" : "" }));
      return [[seats(hands), el("p.prompt.note", {}, _("The deal is over. Some drawn cards were never shown, so enter the scores of those hands."))], pad(game, asked)];
    }
    askOdds(game);
    const mountain = sheet.essay_mountain;
    const offer = mountain && button(".quiet.small", _("The essay's mountain for this many players is {n}. Use it", { n: mountain }), () => table.send("mountain auto"));
    return [[climbers(game, (draft ?? asked).seat), past, offer], pad(game, asked)];
  }

  async function outright({ names }) {
    const number = await choose(_("Who has won at once?"), names.map((name, seat) => [name, seat + 1]));
    if (number) table.send(`outright ${number}`);
  }

  const setMountain = () => table.insist((typed, error) => askNumber(_("The mountain"), _("The mountain"), { sums: false, typed, error }), height => `mountain ${height}`);

  function key(name, root) {
    if (/^\d$/.test(name)) root.querySelector(".display input").focus(); // The digit then goes into it.
  }

  const tools = game => [game.view.sheet.outright && [_("A win at once"), () => outright(game)], [_("The mountain"), setMountain]];
  return { parts, key, showAll, tools };
}
