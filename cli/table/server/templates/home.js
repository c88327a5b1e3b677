// The first screen: the tables, and the saved games.
import { api, outcomeOf } from "./api.js";
import { blocks, scriptOf, showRules } from "./documents.js";
import { _, button, confirm, dialog, el, fill, given, icon, iconButton, kept, language, progressLine, toast } from "./dom.js";
import { starter } from "./form.js";
import { invitation } from "./seats.js";

const SHOWN_AT_FIRST = 3;

export function tableOf(key) {
  const game = given.games.find(game => game.tables.some(table => table.key === key));
  return game && { game, table: game.tables.find(table => table.key === key) };
}

function switchLanguage() {
  document.cookie = `podarki-lang=${language === "ru" ? "en" : "ru"}; max-age=31536000; path=/; samesite=lax`;
  const query = new URLSearchParams(location.search);
  query.delete("lang");
  history.replaceState(null, "", `/?${query}`);
  location.reload();
}

export async function deleteGame(id, signal, summary) {
  if (!await confirm(_("Delete this game?"), [summary, _("It cannot be brought back.")].filter(Boolean).join(" "), _("Delete"))) return false;
  const { error } = await outcomeOf({ delete: true }, request => api(`games/${id}`, request), signal);
  toast(error);
  return !error;
}

const titleOf = key => `${tableOf(key).game.title} · ${tableOf(key).table.title}`;

export async function showHome(root, signal) {
  const scripts = await Promise.all(given.games.map(game => scriptOf(game.key)));
  const [resume, saved, status] = [el(".resume"), el("section.saved"), el(".status", { role: "alert" })];
  const start = starter(status, signal);

  function savedGame({ id, table, saved: time, over, summary }) {
    const when = new Date(1000 * time).toLocaleString(language, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
    return el(".row", {},
      el(`a.entry.${over ? "over" : ""}`, { href: `#/game/${id}` },
        el("span", {}, el("b", {}, titleOf(table)), el("small", {}, summary), el("time", {}, when, over === false && ` · ${_("Go on")}`))),
      iconButton("delete", _("Delete this game"), async () => (await deleteGame(id, signal, summary)) && drawSaved()));
  }

  async function drawSaved(games = [], skip = 0) {
    const found = await api("games", null, { skip }), all = [...games, ...(found.games ?? [])];
    const left = all.find(game => game.id === kept.get("latest") && game.over === false);
    const draw = count => fill(saved, all.length > 0 && [
      el("h2", {}, _("Saved games")),
      button("", _("My progress"), showStats),
      all.slice(0, count).map(savedGame),
      (count < all.length || found.next) && button(".quiet", _("Show more"), () => (count < all.length ? draw(all.length) : drawSaved(all, found.next))),
    ], found.error && el("p.bad", {}, found.error));
    fill(resume, left && el("a.button.primary", { href: `#/game/${left.id}` }, `${_("Go on")}: ${titleOf(left.table)}`));
    draw(skip ? all.length : SHOWN_AT_FIRST);
  }

  async function showStats() {
    const request = {};
    const { error, blocks: said } = await outcomeOf(request, async () => {
      const answer = await api("stats", request);
      if (answer.progress) progressLine(status, answer.progress, () => (request.stop = true));
      return answer;
    }, signal);
    fill(status);
    toast(error);
    if (said) dialog(_("My progress"), () => el(".report", {}, blocks(said)));
  }

  function gamePanel(game, at) {
    const { key, firstGame } = game.tables.find(table => table.firstGame);
    return el("section.panel", {},
      el("h2", {}, game.title, el(".emblem", { "aria-hidden": true }, scripts[at].emblem())),
      el(".row.newcomer", {},
        button("", _("Learn by playing"), () => start(key, firstGame, true), { "data-learn": game.key }),
        button("", _("Rules"), () => showRules(game), { "data-rules": game.key })),
      game.tables.map(table => el("a.entry", { href: `#/new/${table.key}` },
        el("span", {}, el("b", {}, table.title), el("small", {}, table.purpose)), icon("next"))));
  }

  fill(root, el(".home", {},
    el("header", {}, el("h1", {}, _("Podarki")), button(".quiet", language === "ru" ? "English" : "По-русски", switchLanguage)),
    resume,
    el(".games", {}, given.games.map(gamePanel)),
    saved,
    button(".quiet", _("Open on another phone"), () => dialog(_("Open on another phone"), () => invitation("")))), status);
  await drawSaved();
}
