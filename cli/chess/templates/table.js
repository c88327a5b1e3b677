// Stochastic chess in the browser: the banker, and play.
import { _, button, choose, confirm, dialog, el, fill, iconButton } from "../server/dom.js";
import { askNumber } from "../server/pickers.js";
import { dice, man, tappableBoard } from "./table-board.js";

export { board } from "./table-board.js";
export const emblem = () => [die(6), man("N"), die(3)];

const FACES = [1, 2, 3, 4, 5, 6], SIDES = ["white", "black"];

export function lessons({ view }) {
  const moves = view.asked === "action", bank = view.banks[view.mover], [first, second] = view.dice;
  const pieces = [_("pawn"), _("knight"), _("bishop"), _("rook"), _("a queen"), _("a king")];
  const naming = _("One die names the piece: here {first} is {one}, and {second} is {other}. Tap a piece in a green frame, and then a dot.", { first, second, one: pieces[first - 1], other: pieces[second - 1] });
  const danger = view.checks.includes("Kk"[view.mover]), chance = view.checks.includes("kK"[view.mover]);
  return [
    view.asked === "auction" && ["auction", _("An auction: raise in turn, or yield. The last bidder pays the other. If he is the mover, the move is played; if not, it is lost.")],
    view.asked === "offer" && ["offer", _("You are offered a sum to give your move up. You may always refuse.")],
    moves && ["piece", (view.has_passed ? `${_("Your last roll allowed no move, so it was a pass.")} ` : "") + naming],
    moves && danger && !view.v2 && ["danger", _("Your king is attacked. Nothing forces you to save it, but the right roll will take it.")],
    moves && chance && ["chance", _("You attack the king. If the dice let you take it, you win.")],
    moves && ["length", _("The other die says how many squares it may go; a knight's move counts as 3. What you do not use goes to your bank.")],
    moves && bank > 0 && ["bank", _("Your bank holds {bank}. It lengthens a move for which the die is too small.", { bank })],
    moves && ["king", view.v2 ? _("In version 2, checkmate wins, and a double earns another roll.") : _("There is no checkmate here: you win by taking the king. Attack it with pieces of several kinds.")],
    moves && view.may_pass && ["pass", _("You may pass now: the dice allow no move, or only those that cost you some of your bank.")],
    view.moves.some(move => move.price) && ["buy", _("Instead of using the dice you may buy any move, for the price on its square. Your opponent may bid against it.")],
    moves && ["hint", _("Those are the rules. When in doubt, tap Hint: an arrow shows the best move.")],
  ];
}

// Two taps, a die each. The first can be taken back.
function dicePicker(prompt, rolled) {
  const box = el(".dice-picker");
  const draw = first => fill(box,
    el(".row.first-die", {}, el("p.prompt", {}, first ? _("The first die is {n}. Tap the second.", { n: first }) : prompt),
      first && iconButton("close", _("Erase"), () => draw(null))),
    el(".faces", {}, FACES.map(face => button("", die(face), () => {
      draw(first ? null : face);
      if (first) rolled(`${first} ${face}`);
    }, { "aria-label": face, "aria-pressed": face === first || null }))));
  draw(null);
  return box;
}

export function mount(root, table) {
  const [above, below, middle, controls] = [el(".player"), el(".player"), el(""), el(".controls")];
  let view, names, question, drawBoard, picker, turned = false, bottom;
  root.append(el(".felt", {}, el(".sides", {}, above, middle, below)), controls);

  function drawPlayer(row, side) {
    row.classList.toggle("speaking", side === view.speaker && !view.outcome);
    fill(row,
      el("b.name", {}, el(`i.colour-${side}`), names[side]),
      side === view.mover && dice(view.dice),
      el("span.bank", {}, _("bank"), " ", el("b", {}, view.banks[side])));
  }

  const sendSum = (verb, title) => table.insist((typed, error) => askNumber(title, _("The sum"), { sums: false, typed, error }), sum => `${verb} ${sum}`);
  const sends = (selector, label, line) => button(selector, label, () => table.send(line));
  const hint = () => button(".quiet.hint", _("Hint"), () => table.advise());
  const prompt = text => table.adviceLine() ?? el("p.prompt", {}, text);
  const offer = () => view.may_offer && button("", _("Offer a sum"), () => sendSum("offer", _("Offer a sum for that move to be given up")));

  const ASKING = {
    roll: name => [
      picker ??= dicePicker(view.computers[view.speaker] ? _("Throw for {name}: tap the two dice.", { name }) : _("{name}: tap the two dice.", { name }), pair => table.send(pair)),
      el(".row", {}, sends("", _("Roll for me"), "roll"), offer()),
    ],
    action: name => [
      prompt(_("{name}: tap a piece, then its square.", { name })),
      !table.advice && view.moves.some(move => move.price) && el("p.prompt.faint.note", {}, _("A square with a price is a move to buy.")),
      el(".row", {}, view.may_pass && sends("", _("Pass"), "pass"), hint()),
    ],
    auction(name) {
      const bank = view.banks[view.speaker];
      const bids = [...new Set([1, 2, 5].map(raise => view.standing + raise).concat(bank))].filter(bid => view.standing < bid && bid <= bank);
      return [
        prompt(_("{name}: {move} stands at {sum}. Your bid?", { name, move: view.pending.text, sum: view.standing })),
        el(".row", {}, bids.map(bid => sends("", bid, `bid ${bid}`)), button("", "…", () => sendSum("bid", _("Your bid")), { "aria-label": _("Your bid") })),
        el(".row", {}, sends(".primary", _("Yield"), "yield"), hint()),
      ];
    },
    offer: name => [
      prompt(_("{name}: take {sum}, and give up {move}?", { name, move: view.pending.text, sum: view.standing })),
      el(".row", {}, sends("", _("Accept"), "accept"), sends("", _("Refuse"), "refuse"), hint()),
    ],
  };
  const waiting = name => [el("p.prompt.faint", {}, _("To act: {name}", { name })), el(".row", {}, offer())];

  function draw(game) {
    ({ view, names } = game);
    const isNew = question !== (question = game.question);
    if (isNew) picker = null;
    if (bottom !== (bottom = view.below ^ turned)) {
      let element;
      [element, drawBoard] = tappableBoard(bottom, line => table.send(line));
      fill(middle, element);
    }
    drawPlayer(above, 1 - bottom);
    drawPlayer(below, bottom);
    drawBoard({ ...view, better: table.advice?.state?.better }, isNew);
    const asking = view.outcome ? table.ending(view.outcome) : (ASKING[view.asked] ?? waiting)(names[view.speaker]);
    fill(controls, table.news(), el(".asking", {}, asking));
  }

  async function showHistory({ blocks: rolls }) {
    const mayCorrect = view.may_correct && /^\d/.test(rolls[0].text);
    const number = await dialog(_("The rolls so far"), close => [
      mayCorrect && el("p.faint", {}, _("Tap a roll to correct its dice or its move.")),
      el(".menu.rolls", {}, rolls.map(({ text }, at) => button("", text, () => close(at + 1), { disabled: !mayCorrect }))),
    ]);
    const pair = number && await dialog(_("The right dice"), close => dicePicker(rolls[number - 1].text, close));
    const { blocks } = pair ? await table.fetch(`moves ${number} ${pair}`) : {};
    const state = blocks?.find(block => block.state)?.state;
    const action = state && await dialog(_("The right move"), close => {
      const [element, drawIt] = tappableBoard(bottom, close);
      drawIt(state);
      return el(".menu.correcting", {}, el("p.faint", {}, blocks[0].text), element,
        el(".row", {}, button(".primary", _("The same move"), () => close("")), state.may_pass && button("", _("Pass"), () => close("pass"))));
    });
    if (typeof action === "string") table.send(`correct ${number} ${pair} ${action}`);
  }

  const chooseSide = (title, sides) => choose(title, sides.map(side => [names[side], SIDES[side]]));

  async function correctBank() {
    const side = await chooseSide(_("Correct a bank"), [0, 1]);
    if (side) sendSum(`correct ${side}`, _("Correct a bank"));
  }

  async function resign() {
    const side = await chooseSide(_("Who resigns?"), view.own);
    if (side) table.send(`resign ${side}`);
  }

  const agreeDraw = async () => (await confirm(_("Are you sure?"), _("The game will end in a draw."), _("Agree to a draw"))) && table.send("draw");

  // With no type, phones add .txt to the name.
  function showPgn({ blocks: [{ text }] }) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
    const download = `${[...names, text.match(/\[Date "(.*?)"/)[1]].join("-").replace(/[^\p{L}\p{N}]+/gu, "-")}.pgn`;
    dialog("PGN", () => [el("p.faint.name", {}, download), el("a.button.primary", { href, download }, _("Download the PGN"))]);
  }

  const tools = game => [
    [_("The rolls so far"), () => table.show("history")],
    [_("Turn the board"), () => { turned = !turned; table.redraw(); }],
    view.may_correct && view.own.length > 0 && [_("Correct a bank"), correctBank],
    !game.over && view.own.length > 0 && !view.computers.some(Boolean) && [_("Agree to a draw"), agreeDraw],
    !game.over && view.own.length > 0 && [_("Resign"), resign],
    [_("Download the PGN"), () => table.show("pgn")],
  ];

  function key(name) {
    const face = view.asked === "roll" && /^[1-6]$/.test(name) && controls.querySelector(".faces").children[name - 1];
    if (face) face.click();
    return face;
  }

  return { draw, tools, key, verbs: { history: showHistory, pgn: showPgn } };
}
