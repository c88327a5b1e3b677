// A document, as `page_blocks` sends it.
import { api } from "./api.js";
import { _, button, dialog, el, toast } from "./dom.js";

const LONG_TABLE = 16;

export const scriptOf = game => import(`../${game}/table.js`);

// A table that is too wide for its box becomes a paragraph for each row, with labelled values.
function table({ title, header, rows, note, figures }) {
  const cell = tag => (text, column) =>
    el(`${tag}.${figures.includes(column) ? "right" : ""}`, { "data-label": (column && header[column]) || null }, text);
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
  const long = header.length > 0 && rows.length > LONG_TABLE && el("details", {}, el("summary", {}, _("Show all {n} lines", { n: rows.length })), box);
  return [title && el("p.heading", {}, title), long || box, note && paragraphs(note, "faint")];
}

const paragraphs = (text, style) => text.split("\n").map(line => {
  const isPoint = line.startsWith("- ");
  return line && el(`p.${style}.${isPoint ? "point" : ""}`, {}, line.slice(isPoint ? 2 : 0));
});

// `cards` are groups of a few, side by side. The rest of a state is for the game's own `board`.
function picture({ cards, ...state }, caption, board) {
  const groups = cards && el(".groups", {}, cards.map(group => el("", {}, group.split(" ").map(cardElement))));
  return el("figure", {}, Object.keys(state).length > 0 && board?.(state), groups, caption && el("figcaption", {}, caption));
}

// `board` is a game's drawing of a board's state, `rewind` goes back to before a moment, and `retry` poses it.
export function blocks(document, { board, rewind, retry } = {}) {
  const moments = new Map();
  let moveCursor = () => {};

  function openNearest(step) {
    const [nearest] = [...moments.keys()].sort((one, other) => Math.abs(one - step) - Math.abs(other - step));
    for (const [number, moment] of moments) moment.open = number === nearest;
    moments.get(nearest)?.scrollIntoView({ block: "nearest" });
  }

  const kinds = {
    Headline: ({ text, tone }) => paragraphs(text, `heading.${tone}`),
    Prose: ({ text, tone }) => paragraphs(text, tone),
    CutShort: ({ text }) => el("p.cut-short", {}, text),
    Notation: ({ text }) => text && el("pre", {}, text),
    Board: ({ drawing, state, caption }) => (state ? picture(state, caption, board) : el("pre.drawing", {}, drawing)),
    Table: table,
    Chances({ title, names, steps }) {
      const marked = document.filter(block => block.kind === "Moment").map(block => block.number);
      const curve = window.document.createElementNS("http://www.w3.org/2000/svg", "svg");
      Object.entries({ id: "curve", preserveAspectRatio: "none", role: "img", "aria-label": title }).forEach(pair => curve.setAttribute(...pair));
      moveCursor = drawCurve(curve, steps.length - 1, steps, marked, openNearest);
      return [el("p.legend", {}, `${title}:`, names.map((name, at) => el("span", {}, el("i", { "--colour": CURVE_COLOURS[at] }), name))), curve];
    },
    Moment({ title, number, document: inner, tone, is_open: open, may_retry: mayRetry }) {
      const ontoggle = event => event.target.open && moveCursor(number);
      const moment = el("details.moment", { open, ontoggle }, el(`summary.${tone}`, {}, title),
        el(".report", {}, blocks(inner, { board }), retry && mayRetry && button(".primary", _("Try again"), () => retry(number)),
          rewind && button("", _("Go back to this move"), () => rewind(number))));
      moments.set(number, moment);
      return moment;
    },
  };
  return document.map(block => kinds[block.kind](block));
}

export async function showRules(game) {
  const [{ board }, answer] = await Promise.all([scriptOf(game.key), api(`rules/${game.key}`)]);
  toast(answer.error);
  if (answer.blocks) dialog(game.title, () => el(".report", {}, blocks(answer.blocks, { board })));
}
