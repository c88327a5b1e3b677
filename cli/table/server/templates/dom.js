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

// Gives what `body` passes to `close`, or undefined if the dialogue is dismissed.
export function dialog(title, body) {
  return new Promise(resolve => {
    const box = el("dialog", { "aria-label": title });
    const close = value => { box.close(); box.remove(); resolve(value); };
    box.onclose = () => close();
    box.addEventListener("click", event => event.target === box && close());
    box.append(el(".sheet", {}, el("header", {}, el("h2", {}, title), iconButton("close", _("Close"), () => close())), body(close)));
    document.body.append(box);
    box.showModal();
  });
}

export const choose = (title, options, text) => dialog(title, close => [
  text && el("p", {}, text),
  el(".menu", {}, options.filter(Boolean).map(([label, value]) => button("", label, () => close(value)))),
]);

let toastTimer;
export function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text ?? "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 7000);
}

const LONG_TABLE = 16;

// A table that is too wide for its box becomes rows of labelled values.
function table({ title, header, rows, note, figures }) {
  const cell = tag => (text, column) =>
    el(`${tag}.${figures.includes(column) ? "right" : ""}`, { "data-label": header[column] || null }, text);
  const grid = el("table", {}, header.length > 0 && el("tr.header", {}, header.map(cell("th"))),
    rows.map(row => el("tr", {}, row.map(cell("td")))));
  const box = el(".fitted", {}, grid);
  let width = 0;
  new ResizeObserver(() => {
    if (width === (width = box.clientWidth)) return;
    requestAnimationFrame(() => {
      grid.classList.remove("stacked");
      grid.classList.toggle("stacked", grid.offsetWidth > width);
    });
  }).observe(box);
  const long = rows.length > LONG_TABLE && el("details", {}, el("summary", {}, _("Show all {n} lines", { n: rows.length })), box);
  return [title && el("p.heading", {}, title), long || box, note && el("p.faint", {}, note)];
}

// A document, as `page_blocks` sends it. `board` is a game's own drawing of a board's state.
export function blocks(document, board) {
  const paragraphs = (text, style) => text.split("\n").map(line => line && el(`p.${style}`, {}, line));
  const kinds = {
    Headline: ({ text, tone }) => paragraphs(text, `heading.${tone}`),
    Prose: ({ text, tone }) => paragraphs(text, tone),
    CutShort: ({ text }) => el("p.cut-short", {}, text),
    Notation: ({ text }) => el("pre", {}, text),
    Board: ({ drawing, state }) => (state && board ? board(state) : el("pre.drawing", {}, drawing)),
    Table: table,
  };
  return document.map(block => kinds[block.kind](block));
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
