// Stochastic chess in the browser: the banker, and play. pieces.js draws the board and the dice.
import { _, button, choose, dialog, el, fill } from "../server/dom.js";
import { askNumber } from "../server/pickers.js";

const FACES = [1, 2, 3, 4, 5, 6];
const LAST = "#c8d42a88", ANNOUNCED = "#5b7fd088", LIFTED = "#ffd35cd0";

const man = letter => shape("svg", { viewBox: "0 0 45 45" }, shape("use", { href: `#man-${letter}` }));
const squareName = square => "abcdefgh"[square % 8] + ((square >> 3) + 1);

export const emblem = () => [die(6), man("N"), die(3)];

// Two taps, a die each.
function dicePicker(rolled) {
  const row = el(".faces");
  let first = null;
  const pick = face => {
    const pair = first && `${first} ${face}`;
    first = pair ? null : face;
    draw();
    if (pair) rolled(pair);
  };
  const draw = () => fill(row, FACES.map(face => button("", die(face), () => pick(face), { "aria-label": face, "aria-pressed": face === first || null })));
  draw();
  return row;
}

export function mount(root, table) {
  const [above, below, squares, controls] = [el(".player"), el(".player"), el(".squares"), el(".controls")];
  const svg = shape("svg", { id: "board", viewBox: "0 0 360 360", role: "img", "aria-label": _("The board") });
  let view, revision, drawBoard, lifted = null, turned = false, bottom;
  root.append(el(".felt", {}, el(".sides", {}, above, el(".board", {}, svg, squares), below)), controls);

  async function tap(square) {
    const moves = view.moves.filter(move => move.from === lifted && move.to === square);
    lifted = moves.length || lifted === square ? null : square;
    drawSquares();
    const piece = move => man(view.mover ? move.promotion : move.promotion.toUpperCase());
    const move = moves.length < 2 ? moves[0] : await dialog(_("Promote to which piece?"), close =>
      el(".faces", {}, moves.map(option => button("", piece(option), () => close(option), { "aria-label": option.promotion }))));
    if (move) table.send(move.line);
  }

  function drawSquares() {
    const marks = [[view.last, LAST], [view.pending?.squares, ANNOUNCED], [lifted === null ? null : [lifted], LIFTED]];
    drawBoard(view.men, view.checks, marks.flatMap(([marked, colour]) => (marked ?? []).map(square => [square, colour])));
    fill(squares, Array.from({ length: 64 }, (_empty, at) => {
      const square = bottom ? at ^ 7 : at ^ 56;
      const arrival = view.moves.find(move => move.from === lifted && move.to === square);
      const departures = view.moves.filter(move => move.from === square);
      const kind = arrival ? (arrival.price ? "priced" : "target") : lifted === null && departures.some(move => !move.price) ? "movable" : "";
      return button(`.${kind}`, arrival?.price && el("span", {}, arrival.price), () => tap(square),
        { disabled: !arrival && !departures.length, "aria-label": squareName(square) });
    }));
  }

  function drawPlayer(row, side) {
    row.classList.toggle("speaking", side === view.speaker && !view.outcome);
    fill(row,
      el("b.name", {}, el(`i.colour-${side}`), view.names[side]),
      el(".dice", { role: "img", "aria-label": side === view.mover ? view.dice.join(":") : "" }, side === view.mover && view.dice.map(die)),
      el("span.bank", {}, _("bank"), " ", el("b", {}, view.banks[side])));
  }

  async function sendSum(verb, title) {
    const sum = await askNumber(title, _("The sum"), { sums: false });
    if (sum) table.send(`${verb} ${sum}`);
  }

  const sends = (selector, label, line) => button(selector, label, () => table.send(line));
  const hint = () => button(".quiet", _("Hint"), () => table.show("hint", _("Hint")));
  const prompt = text => el("p.prompt", {}, text);

  const ASKING = {
    roll: name => [
      prompt(_("{name}: tap the two dice.", { name })),
      dicePicker(pair => table.send(pair)),
      el(".row", {}, sends("", _("Roll for me"), "roll"), view.may_offer && button("", _("Offer a sum"), () => sendSum("offer", _("Offer a sum for that move to be given up")))),
    ],
    action: name => [
      prompt(_("{name}: tap a piece, then its square.", { name })),
      view.moves.some(move => move.price) && el("p.prompt.faint.note", {}, _("A square with a price is a move to buy.")),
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

  function draw(game) {
    ({ view } = game);
    if (revision !== (revision = game.revision)) lifted = null;
    if (bottom !== (bottom = view.below ^ turned)) {
      svg.replaceChildren();
      drawBoard = makeBoard(svg, bottom);
    }
    drawPlayer(above, 1 - bottom);
    drawPlayer(below, bottom);
    drawSquares();
    fill(controls, table.news(), el(".asking", {}, view.outcome ? table.ending(view.outcome) : ASKING[view.asked]?.(view.names[view.speaker])));
  }

  async function showHistory() {
    const { rolls } = await table.fetch("history") ?? {};
    const number = rolls && await dialog(_("The rolls so far"), close => [
      view.may_correct && el("p.faint", {}, _("Tap a roll to correct its dice.")),
      el(".menu.rolls", {}, rolls.map(({ dice, text }, at) =>
        button("", [el("small", {}, at + 1), el(".dice", {}, dice.map(die)), text], () => close(at + 1), { disabled: !view.may_correct }))),
    ]);
    const pair = number && await dialog(_("The right dice"), dicePicker);
    if (pair) table.send(`correct ${number} ${pair}`);
  }

  const chooseSide = (title, sides) => choose(title, sides.map(side => [view.names[side], ["white", "black"][side]]));

  async function correctBank() {
    const side = await chooseSide(_("Correct a bank"), [0, 1]);
    if (side) sendSum(`correct ${side}`, _("Correct a bank"));
  }

  async function resign() {
    const side = await chooseSide(_("Who resigns?"), [0, 1].filter(side => view.people[side]));
    if (side) table.send(`resign ${side}`);
  }

  async function downloadPgn() {
    const { text } = await table.fetch("pgn") ?? {};
    if (text) el("a", { href: URL.createObjectURL(new Blob([text])), download: "podarki.pgn" }).click();
  }

  const tools = game => [
    [_("The rolls so far"), showHistory],
    [_("Turn the board"), () => { turned = !turned; table.redraw(); }],
    view.may_correct && [_("Correct a bank"), correctBank],
    !game.over && view.people.every(Boolean) && [_("Agree to a draw"), () => table.send("draw")],
    !game.over && view.people.some(Boolean) && [_("Resign"), resign],
    [_("Download the PGN"), downloadPgn],
  ];

  function key(name) {
    const face = view.asked === "roll" && /^[1-6]$/.test(name) && controls.querySelector(".faces").children[name - 1];
    if (face) face.click();
    return face;
  }

  return { draw, tools, key };
}
