// Elements, words and dialogues. Text only ever becomes text nodes.
export const given = JSON.parse(document.getElementById("given").textContent);
export const language = document.documentElement.lang;
Object.assign(window, { rankLabels: given.rankLabels, jokerLabel: given.jokerLabel }); // For cards.js.

export function _(message, fields = {}) {
  return (given.words[message] ?? message).replace(/\{(\w+)\}/g, (whole, name) => fields[name] ?? whole);
}

const present = children => children.flat(Infinity).filter(child => child || child === 0);

// el("p.small.faint", { onclick }, "text", child); a child that is null or false is left out.
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true && !name.startsWith("aria") ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const button = (selector, content, onclick, attributes) =>
  el(`button${selector}`, { type: "button", onclick, ...attributes }, content);

// Replaces the children, and keeps the keyboard's focus on the control of the same name.
export function fill(parent, ...children) {
  const nameOf = control => control.getAttribute("aria-label") ?? control.textContent;
  const focused = parent.contains(document.activeElement) && nameOf(document.activeElement);
  parent.replaceChildren(...present(children));
  if (focused === false) return;
  const controls = [...parent.querySelectorAll("button:enabled, input, a")];
  (controls.find(control => nameOf(control) === focused) ?? controls.find(control => control.type === "button"))?.focus({ preventScroll: true });
}

const ICONS = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  undo: "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M16 5l4 4-4 4M20 9H10a5.5 5.5 0 0 0 0 11h3",
  more: "M4 7h16M4 12h16M4 17h16",
  rules: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 17.5v.01M12 1.5a10.5 10.5 0 1 0 .01 0",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  close: "M6 6l12 12M18 6L6 18",
  erase: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
};

export function icon(name) {
  const holder = el("span.icon", { "aria-hidden": true });
  holder.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
  return holder;
}

export const iconButton = (name, label, onclick, disabled) =>
  button(".round", icon(name), onclick, { "aria-label": label, title: label, disabled });

// The second half of a double tap must not answer a question that the first half brought up.
// So controls that have just changed ignore taps. A keypad's keys never change, and keys are not taps.
const SETTLING = 300;
let changedAt = -SETTLING;
export const settle = () => (changedAt = performance.now());
addEventListener("click", event => {
  if (!event.detail || performance.now() - changedAt >= SETTLING || event.target.closest("main .digit")) return;
  event.stopImmediatePropagation();
  event.preventDefault();
}, { capture: true });

// Gives what `body` passes to `close`, or undefined if the dialogue is dismissed.
export function dialog(title, body) {
  return new Promise(resolve => {
    const box = el("dialog", { "aria-label": title });
    const close = value => { box.close(); box.remove(); settle(); resolve(value); };
    box.onclose = () => box.isConnected && close();
    box.addEventListener("click", event => event.target === box && close());
    box.append(el(".sheet", {}, el("header", {}, el("h2", {}, title), iconButton("close", _("Close"), () => close())), body(close)));
    document.body.append(box);
    box.showModal();
    settle();
  });
}

export const choose = (title, options, text) => dialog(title, close => [
  text && el("p", {}, text),
  el(".menu", {}, options.filter(Boolean).map(([label, value]) => button("", label, () => close(value)))),
]);

export const confirm = (title, text, yes) => choose(title, [[_("No, I will think again"), false], [yes, true]], text);

export const askText = (title, typed, error, note) => dialog(title, close => {
  const box = el("input", { autofocus: true, autocapitalize: "off", maxlength: 1000, value: typed, "aria-label": title });
  const onsubmit = event => { event.preventDefault(); close(box.value.trim()); };
  return [el(`p.${error ? "bad" : "faint"}`, {}, error ?? note), el("form.row.typing", { onsubmit }, box, el("button.primary", {}, _("OK")))];
});

let toastTimer;
export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text ?? "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 7000);
}

// Keeps its button while the text changes, so that a tap on it is not lost.
export function progressLine(box, { text, seconds }, stop) {
  if (!box.querySelector(".spinner")) fill(box, el("i.spinner"), el("span"), button("", _("Stop")));
  box.querySelector("span").textContent = seconds ? _("{seconds} s: {work}", { seconds, work: text }) : text;
  box.querySelector("button").onclick = stop;
}

// What only this screen needs to get back after a reload. A private window may refuse to keep it.
export const kept = {
  get(key) {
    try { return JSON.parse(localStorage.getItem(key)); } catch { return null; }
  },
  set(key, value) {
    try { localStorage.setItem(key, JSON.stringify(value)); } catch { /* The page works without it. */ }
  },
};
