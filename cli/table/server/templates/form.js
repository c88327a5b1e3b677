// The form that begins a game. Its fields come from the table's `Face`.
import { api, outcomeOf } from "./api.js";
import { scriptOf, showRules } from "./documents.js";
import { _, button, el, fill, given, iconButton, kept, progressLine } from "./dom.js";

const PERSON = "human";

const menu = (attributes, options, chosen, pick) =>
  el("select", { ...attributes, onchange: event => pick(options[event.target.selectedIndex][0]) },
    options.map(([value, text]) => el("option", { selected: value === chosen }, text)));

function choiceField(field, answers, changed) {
  const { name, label, options } = field;
  if (!options.some(([value]) => value === answers[name])) answers[name] = field.default;
  if (options.length > 5 || field.kind === "one-player") {
    return el("label.field.inline", {}, el("span", {}, label), menu({ name }, options, answers[name], value => changed(name, value)));
  }
  return el("fieldset.field", {}, el("legend", {}, label), el(".segments", {}, options.map(([value, text]) =>
    el("label", {}, el("input", { type: "radio", name, checked: value === answers[name], onchange: () => changed(name, value) }), el("span", {}, text)))));
}

// The server judges the number, and says what is wrong with it.
function numberField({ name, label, options }, answers, changed) {
  const oninput = ({ target: { value } }) => changed(name, /^-?\d+$/.test(value.trim()) ? Number(value) : value.trim() || null);
  const word = options.find(([value]) => value === answers[name]);
  const box = el("input", { inputmode: "numeric", name, value: word ? "" : answers[name], placeholder: word && "–", oninput, autocomplete: "off" });
  return el(".field", {}, el("label.field.inline", {}, el("span", {}, label), box), options.map(([value, text]) =>
    button(".small", text, () => changed(name, word ? null : value, true), { "aria-pressed": value === answers[name] || null })));
}

function playersField({ name, label, options, boxes, default: least }, answers, changed) {
  const isPlayer = player => Array.isArray(player) && options.some(([who]) => who === player[0]);
  if (!Array.isArray(answers[name]) || !answers[name].every(isPlayer)) answers[name] = least;
  const players = answers[name], replaced = (at, player) => answers[name].map((old, seat) => (seat === at ? player : old));
  return el("fieldset.field", {}, el("legend", {}, label), el(".names", {},
    players.map(([who, text], at) => el(".row", {},
      options.length > 1 && menu({ "aria-label": boxes[at] }, options, who, value => changed(name, replaced(at, [value, text]), true)),
      who === PERSON && el("input", {
        value: text, placeholder: boxes[at], "aria-label": boxes[at], maxlength: 24, autocomplete: "off",
        oninput: event => changed(name, replaced(at, [who, event.target.value])),
      }),
      players.length > least.length && iconButton("close", _("Remove this player"), () => changed(name, answers[name].filter((_player, seat) => seat !== at), true)))),
    players.length < boxes.length && button(".quiet", _("+ One more player"), () => {
      changed(name, [...answers[name], [PERSON, ""]], true);
      [...document.querySelectorAll(".names input")].pop().focus();
    })));
}

const FIELDS = { choice: choiceField, number: numberField, players: playersField, "one-player": choiceField };

// Gives the function that begins a game, once however often it is tapped. `box` shows how it goes.
export function starter(box, signal) {
  let request = null;
  return async (table, answers, isTaught = false) => {
    if (request) return;
    request = { table, answers };
    const { id, error, blocks } = await outcomeOf(request, async () => {
      const answer = await api("games", request);
      if (answer.progress) progressLine(box, answer.progress, () => (request.stop = true));
      return answer;
    }, signal);
    if (!id) {
      request = null;
      return fill(box, el("span.bad", {}, error ?? blocks?.[0].text), iconButton("close", _("Close"), () => fill(box)));
    }
    if (isTaught) kept.set(`${id} taught`, []);
    location[isTaught ? "assign" : "replace"](`#/game/${id}`);
  };
}

// The last answers are offered again: a family keeps its names and its rules.
export async function showForm(root, game, table, signal) {
  const usual = Object.fromEntries(table.form.map(field => [field.name, field.default]));
  const answers = { ...usual, shared: !given.lan, ...kept.get(table.key) };
  const [status, common, rare] = [el(".status", { role: "alert" }), el(".fields"), el(".fields")];
  const folded = el("details", {}, el("summary", {}, _("House rules and more")), rare);
  const start = starter(status, signal), isChanged = field => field.rare && answers[field.name] !== field.default;
  const begin = (key, final) => start(key, final).then(() => (folded.open ||= table.form.some(isChanged)));
  const editor = (await scriptOf(game.key)).editors?.[table.key]?.(answers, begin);

  function draw(field) {
    if (field.name === "shared" && answers.players.filter(([who]) => who === PERSON).length < 2) return null;
    if (field.kind !== "one-player") return FIELDS[field.kind]?.(field, answers, changed);
    const { boxes } = table.form.find(other => other.kind === "players");
    const options = answers.players.map(([, name], seat) => [seat, name.trim() || boxes[seat]]);
    return el("", { id: "one-player" }, choiceField({ ...field, options }, answers, changed));
  }

  function changed(name, value, reshapes = false) {
    answers[name] = value;
    kept.set(table.key, { ...answers, deal: undefined });
    fill(status);
    if (reshapes) drawAll();
    else if (name === "players") root.querySelector("#one-player")?.replaceWith(draw(table.form.find(field => field.kind === "one-player")));
    editor?.draw();
  }

  function drawAll() {
    fill(common, table.form.filter(field => !field.rare).map(draw));
    fill(rare, table.form.filter(field => field.rare).map(draw));
  }

  drawAll();
  folded.open = table.form.some(isChanged); // A rule that is remembered must not be hidden.
  fill(root,
    el("header.bar", {}, iconButton("back", _("All the games"), () => (location.hash = "")),
      el(".titles", {}, el("h1", {}, table.title), el("p", {}, game.title)), iconButton("rules", _("Rules"), () => showRules(game))),
    el(`form.form.${editor ? "wide" : ""}`, { onsubmit: event => { event.preventDefault(); editor || begin(table.key, answers); } },
      common, editor?.element, table.form.some(field => field.rare) && folded, !editor && el("button.primary.big", {}, _("Begin"))),
    status);
  editor?.draw();
}
