// The form that begins a game. Its fields come from the table's `Page`.
import { api } from "./api.js";
import { _, button, el, fill, iconButton, kept, toast } from "./dom.js";

function choiceField(field, answers, changed) {
  const { name, label, options } = field;
  if (!options.some(([value]) => value === answers[name])) answers[name] = field.default;
  if (options.length > 5) {
    const onchange = event => changed(name, options[event.target.selectedIndex][0]);
    return el("label.field.inline", {}, el("span", {}, label),
      el("select", { name, onchange }, options.map(([value, text]) => el("option", { selected: value === answers[name] }, text))));
  }
  return el("fieldset.field", {}, el("legend", {}, label), el(".segments", {}, options.map(([value, text]) =>
    el("label", {}, el("input", { type: "radio", name, checked: value === answers[name], onchange: () => changed(name, value) }), el("span", {}, text)))));
}

function numberField({ name, label }, answers, changed) {
  const oninput = event => changed(name, event.target.value === "" ? null : Number(event.target.value));
  return el("label.field.inline", {}, el("span", {}, label), el("input", { type: "number", min: 0, name, value: answers[name], oninput }));
}

function namesField({ name, label, options, default: least }, answers, changed) {
  const rows = el(".names");
  const set = names => { changed(name, names); draw(); };
  const draw = () => fill(rows,
    answers[name].map((text, at) => el(".row", {},
      el("input", {
        value: text, placeholder: options[at][1], "aria-label": options[at][1], maxlength: 24, autocomplete: "off",
        oninput: event => changed(name, answers[name].map((old, seat) => (seat === at ? event.target.value : old))),
      }),
      at >= least.length && iconButton("close", _("Remove this player"), () => set(answers[name].filter((_name, seat) => seat !== at))))),
    answers[name].length < options.length && button(".quiet", _("+ One more player"), () => {
      set([...answers[name], ""]);
      [...rows.querySelectorAll("input")].pop().focus();
    }));
  draw();
  return el("fieldset.field", {}, el("legend", {}, label), rows);
}

const FIELDS = { choice: choiceField, number: numberField, names: namesField };

export async function begin(table, answers) {
  const { id, error } = await api("", { table, answers });
  if (error) toast(error);
  else location.replace(`#/game/${id}`);
}

// The last answers are offered again: a family keeps its names and its rules.
export async function showForm(root, game, table) {
  const usual = Object.fromEntries(table.form.map(field => [field.name, field.default]));
  const answers = { ...usual, ...kept.get(table.key) };
  const { editors } = await import(`../${game.key}/table.js`);
  const changed = (name, value) => {
    answers[name] = value;
    kept.set(table.key, { ...answers, deal: undefined });
    editor?.draw();
  };
  const editor = editors?.[table.key]?.(answers, begin);
  const fields = rare => table.form.filter(field => field.rare === rare).map(field => FIELDS[field.kind]?.(field, answers, changed));
  const onsubmit = event => { event.preventDefault(); begin(table.key, answers); };
  fill(root,
    el("header.bar", {}, iconButton("back", _("All the games"), () => (location.hash = "")),
      el(".titles", {}, el("h1", {}, table.title), el("p", {}, game.title))),
    el(`form.form.${editor ? "wide" : ""}`, { onsubmit },
      fields(false),
      editor?.element,
      el("details", {}, el("summary", {}, _("House rules and more")), fields(true)),
      !editor && el("button.primary.big", {}, _("Begin"))));
  editor?.draw();
}
