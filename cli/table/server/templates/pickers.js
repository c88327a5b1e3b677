// Cards and numbers, entered by tapping.
import { _, button, dialog, el, icon } from "./dom.js";

const RANKS = "A23456789TJQK", SUITS = "HDCS", WIDEST = 9;

const cardText = name => (name[0] === "X" ? "★" : cardLabel(name));

const colourOf = name => (["H", "D", "1"].includes(name[1]) ? "red" : "black");

export const chip = name => el(`span.chip.${colourOf(name)}`, {}, cardText(name));

export const deckOf = size =>
  [..."A" + RANKS.slice(14 - size / 4)].flatMap(rank => [...SUITS].map(suit => rank + suit));

// A row for each suit. Cards keep their places, so the hand learns where each is. Keys would be
// too narrow in rows of thirteen, so the lowest ranks of a large deck go below, with the jokers.
export function cardPicker(deck, offered, pick, pressed = []) {
  const key = name => button(`.key.${colourOf(name)}`, cardText(name), () => pick(name), {
    disabled: !offered.includes(name), "data-pick": name, "aria-label": cardLabel(name), "aria-pressed": pressed.includes(name) || null,
  });
  const rows = [...SUITS].map(suit => deck.filter(name => name[1] === suit)).filter(row => row.length);
  const low = rows.map(row => row.splice(1, Math.max(0, row.length - WIDEST))), jokers = deck.filter(name => name[0] === "X");
  const below = low[0].length ? [0, 1].map(at => [low.slice(2 * at, 2 * at + 2), jokers.slice(at, at + 1)].flat(2)) : [jokers];
  return el(`.picker.${low[0].length ? "long" : ""}`, { "--columns": rows[0].length },
    [...rows, ...below].map(row => row.length > 0 && el("", {}, row.map(key))));
}

export const askCard = (title, deck, offered) => dialog(title, close => cardPicker(deck, offered, close));

// The box takes a keyboard too, but does not call up a phone's. Its label stays beside the digits.
export function keypad(label, enter, { sums = true, typed = "", onchange, isLocked, extra } = {}) {
  const box = el("input", { inputmode: "none", autocomplete: "off", "aria-label": label, maxlength: 200, value: typed, oninput: () => onchange?.(box.value) });
  const set = text => {
    if (isLocked?.()) return;
    box.value = text;
    onchange?.(text);
  };
  const submit = event => {
    event.preventDefault();
    if (box.value.trim()) enter(box.value.trim());
  };
  const key = sign => button(`.digit.${sign === "0" && !extra ? "wide" : ""}`, sign, () => set(box.value + sign), { disabled: sign === "+" && !sums });
  return el("form.keypad", { onsubmit: submit },
    el("label.display", {}, el("span", {}, label), box),
    [..."123"].map(key), button(".digit", icon("erase"), () => set(box.value.slice(0, -1)), { "aria-label": _("Erase") }),
    [..."456"].map(key), key("+"),
    [..."789"].map(key), el("button.primary.enter", {}, _("OK")),
    key("0"), extra);
}

export const askNumber = (title, label, { error, ...options }) => dialog(title, close => {
  const pad = keypad(label, close, options);
  pad.querySelector("input").autofocus = true;
  return [error && el("p.bad", {}, error), pad];
});
