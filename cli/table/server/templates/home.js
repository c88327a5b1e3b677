// The first screen: the tables, and the saved games.
import { api } from "./api.js";
import { _, button, el, fill, given, icon, kept, language } from "./dom.js";

const SHOWN_AT_FIRST = 3;

export function tableOf(key) {
  const game = given.games.find(game => game.tables.some(table => table.key === key));
  return game && { game, table: game.tables.find(table => table.key === key) };
}

function switchLanguage() {
  document.cookie = `podarki-lang=${language === "ru" ? "en" : "ru"}; max-age=31536000; path=/; samesite=lax`;
  location.replace("/");
}

function savedGame({ id, table: key, saved, over, summary }) {
  const { game, table } = tableOf(key);
  const when = new Date(1000 * saved).toLocaleString(language, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
  return el(`a.entry.${over ? "over" : ""}`, { href: `#/game/${id}` },
    el("span", {}, el("b", {}, `${game.title} · ${table.title}`), el("small", {}, summary)), el("time", {}, when));
}

async function drawSaved(section, games = [], skip = 0) {
  const found = await api("", null, { skip });
  const all = [...games, ...(found.games ?? [])];
  const draw = count => fill(section, all.length > 0 && [
    el("h2", {}, _("Saved games")),
    all.slice(0, count).map(savedGame),
    (count < all.length || found.next) && button(".quiet", _("Show more"), () => (count < all.length ? draw(all.length) : drawSaved(section, all, found.next))),
  ], found.error && el("p.bad", {}, found.error));
  draw(skip ? all.length : SHOWN_AT_FIRST);
}

export async function showHome(root) {
  const scripts = await Promise.all(given.games.map(game => import(`../${game.key}/table.js`)));
  const saved = el("section.saved"), latest = kept.get("latest"), left = latest && tableOf(latest.table);
  fill(root, el(".home", {},
    el("header", {}, el("h1", {}, _("Podarki")), button(".quiet", language === "ru" ? "English" : "По-русски", switchLanguage)),
    left && el("a.button.primary.resume", { href: `#/game/${latest.id}` }, `${_("Go on")}: ${left.game.title} · ${left.table.title}`),
    el(".games", {}, given.games.map((game, at) => el("section.panel", {},
      el("h2", {}, game.title, el(".emblem", { "aria-hidden": true }, scripts[at].emblem())),
      game.tables.map(table => el("a.entry", { href: `#/new/${table.key}` },
        el("span", {}, el("b", {}, table.title), el("small", {}, table.purpose)), icon("next")))))),
    saved));
  await drawSaved(saved);
}
