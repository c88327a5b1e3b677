// Cards and numbers, entered by tapping.
import { _, button, dialog, el, icon } from "./dom.js";

const RANKS = "A23456789TJQK", SUITS = "HDCS", SIGNS = ["♥︎", "♦︎", "♣︎", "♠︎"];

export const cardText = name =>
  name[0] === "X" ? `★${name[1]}` : rankLabels[RANKS.indexOf(name[0])] + SIGNS[SUITS.indexOf(name[1])];

const colourOf = name => (["H", "D", "1"].includes(name[1]) ? "red" : "black");

export const chip = name => el(`span.chip.${colourOf(name)}`, {}, cardText(name));

export const deckOf = size =>
  [..."A" + RANKS.slice(14 - size / 4)].flatMap(rank => [...SUITS].map(suit => rank + suit));

// A row for each suit. Cards keep their places, so the hand learns where each is.
export function cardPicker(deck, offered, pick, pressed = []) {
  const key = name => button(`.key.${colourOf(name)}`, cardText(name), () => pick(name), {
    disabled: !offered.includes(name), "data-pick": name, "aria-pressed": pressed.includes(name) || null,
  });
  const rows = [...SUITS].map(suit => deck.filter(name => name[1] === suit)).filter(row => row.length);
  const jokers = deck.filter(name => name[0] === "X");
  return el(`.picker.${rows[0].length > 10 ? "long" : ""}`, { "--columns": rows[0].length },
    [...rows, jokers].map(row => row.length > 0 && el("", {}, row.map(key))));
}

export const askCard = (title, deck, offered) => dialog(title, close => cardPicker(deck, offered, close));

// The box takes a keyboard too, but does not call up a phone's.
export function keypad(label, enter, { sums = true, draft = { text: "" } } = {}) {
  const box = el("input.display", { inputmode: "none", autocomplete: "off", "aria-label": label, placeholder: label, maxlength: 200 });
  const set = text => (box.value = draft.text = text);
  const submit = event => {
    event.preventDefault();
    if (box.value.trim()) enter(box.value.trim());
  };
  set(draft.text);
  box.oninput = () => (draft.text = box.value);
  const key = sign => button(".digit", sign, () => set(box.value + sign), { disabled: sign === "+" && !sums });
  return el("form.keypad", { onsubmit: submit },
    box,
    [..."123"].map(key), button("", icon("erase"), () => set(box.value.slice(0, -1)), { "aria-label": _("Erase") }),
    [..."456"].map(key), key("+"),
    [..."789"].map(key), el("button.primary.enter", {}, _("OK")),
    key("0"));
}

export const askNumber = (title, label, options) => dialog(title, close => {
  const pad = keypad(label, close, options);
  pad.querySelector("input").autofocus = true;
  return pad;
});
