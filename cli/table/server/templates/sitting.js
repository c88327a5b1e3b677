// What every table has: its bar, the link with the server, progress, cautions and reports.
// A game's table.js exports mount(root, table), which gives { draw(game), tools(game) }, and perhaps
// board(state) for the boards of its documents.
import { api } from "./api.js";
import { _, blocks, button, choose, dialog, el, fill, iconButton, kept, language, toast } from "./dom.js";
import { tableOf } from "./home.js";

const POLL_BUSY = 250, POLL_IDLE = 2000;
const pause = milliseconds => new Promise(resolve => setTimeout(resolve, milliseconds));
const isCutShort = block => block.kind === "CutShort";

export function showGame(root, id, signal) {
  const [bar, main, status] = [el("header.bar"), el("main.table"), el(".status", { role: "status" })];
  let game = null, drawn = "", face = null, mounted = null;
  let asked = 0, heard = 0, sending = false, quiet = 0;
  fill(root, bar, main, status);
  drawBar();

  // Answers may overtake each other; only the latest question's is drawn.
  async function exchange(body, query) {
    const number = ++asked, state = await api(`/${id}`, body, query);
    if (number > heard && !signal.aborted) {
      heard = number;
      await accept(state);
    }
    return state;
  }

  async function accept(state) {
    if (state.game) {
      game = state.game;
      mounted ??= import(`../${tableOf(game.table).game.key}/table.js`).then(script => (face = script.mount(main, table)));
      await mounted;
      if (drawn !== (drawn = JSON.stringify(game))) redraw();
    }
    const { busy } = state, trouble = (state.offline || !state.game) && (state.error ?? state.outcome?.error);
    if (trouble) fill(status, el("span.bad", {}, trouble));
    else if (busy && !(quiet && busy.report)) {
      const text = busy.seconds ? _("{seconds} s: {work}", { seconds: busy.seconds, work: busy.text }) : busy.text;
      if (!status.querySelector(".spinner")) fill(status, el("i.spinner"), el("span"), button("", _("Stop"), () => exchange({ stop: true })));
      status.querySelector("span").textContent = text;
    } else if (game?.paused && !busy) fill(status, el("span", {}, game.paused), button(".primary", _("Go on"), () => table.send("")));
    else fill(status);
  }

  async function outcomeOf(body) {
    let state = await exchange(body);
    while (state.ticket && !signal.aborted) {
      await pause(POLL_BUSY);
      state = await exchange(null, { ticket: state.ticket });
    }
    return signal.aborted ? {} : state.outcome ?? state;
  }

  const table = {
    id,
    signal,
    redraw,
    // Plays a line as if it were typed, and tells whether it was played.
    async send(line, confirmed = false) {
      if (sending) return false;
      sending = main.ariaBusy = true;
      const { error, caution } = await outcomeOf({ line, confirmed, revision: game.revision });
      sending = main.ariaBusy = false;
      toast(error);
      if (!caution) return !error;
      const sure = await choose(_("Are you sure?"), [[_("No, I will think again"), false], [_("Yes, play it"), true]], caution);
      return Boolean(sure) && table.send(line, true);
    },
    // The data of a report. Nobody waits for a quiet one, so it shows no progress and no error.
    async fetch(report, isQuiet = false) {
      const { revision } = game;
      quiet += isQuiet;
      const { error, data, blocks: said } = await outcomeOf({ report });
      quiet -= isQuiet;
      if (!isQuiet) toast(error ?? said?.find(isCutShort)?.text);
      return revision === game.revision ? data : null;
    },
    async show(report, title) {
      const { error, blocks: said, replay } = await outcomeOf({ report });
      toast(error);
      if (!said?.length) return;
      const link = replay && el("a.button.primary", { href: `/api/games/${id}/replay?lang=${language}` }, _("Replay the game"));
      const rest = said.filter(block => !isCutShort(block));
      await dialog(title, () => el(".report", {}, blocks(said.filter(isCutShort)), link, blocks(rest, face.board)));
    },
    review: () => table.show("review", _("Review")),
    news(most = 3) {
      return el(".news", { "aria-live": "polite", "--lines": most }, el("", {}, game.news.filter(Boolean).map(line => el("p", {}, line))));
    },
    ending: text => el(".ending", {}, el("h2", {}, text), el(".row", {},
      button(".primary", _("Review"), table.review),
      el("a.button", { href: `#/new/${game.table}` }, _("A new game")))),
  };

  function redraw() {
    drawBar();
    main.dataset.revision = game.revision;
    kept.set("latest", game.over ? null : { id, table: game.table });
    face.draw(game);
  }

  function drawBar() {
    const found = game && tableOf(game.table);
    fill(bar,
      iconButton("back", _("All the games"), () => (location.hash = "")),
      el(".titles", {}, el("h1", {}, found?.table.title), el("p", {}, [found?.game.title, game?.view.title].filter(Boolean).join(" · "))),
      iconButton("undo", _("Undo"), () => table.send("undo"), !game?.undo),
      iconButton("redo", _("Redo"), () => table.send("redo"), !game?.redo),
      iconButton("more", _("More"), showMenu, !game));
  }

  async function showMenu() {
    const tools = [...face.tools(game), [_("Review"), table.review], [_("Type a command"), typeLine]];
    (await choose(_("More"), tools))?.();
  }

  async function typeLine() {
    const line = await dialog(_("Type a command"), close => {
      const box = el("input", { autofocus: true, autocapitalize: "off", maxlength: 1000, "aria-label": _("Type a command") });
      const onsubmit = event => { event.preventDefault(); close(box.value); };
      return [el("p.faint", {}, _("A move, a card or a score, as you would say it.")), el("form.row", { onsubmit }, box, el("button.primary", {}, _("OK")))];
    });
    if (line) await table.send(line);
  }

  addEventListener("keydown", event => {
    if (!game || event.target.matches("input") || document.querySelector("dialog")) return;
    const command = event.ctrlKey || event.metaKey;
    if (command && event.code === "KeyZ") table.send(event.shiftKey ? "redo" : "undo");
    else if (!command && event.key === "/") typeLine();
    else if (command || event.altKey || !face.key?.(event.key)) return;
    event.preventDefault();
  }, { signal });
  addEventListener("resize", () => face?.resize?.(), { signal });
  document.addEventListener("visibilitychange", () => document.hidden || exchange(), { signal });

  // Other phones and the terminal play the same game, so it is looked at now and then.
  (async () => {
    while (!signal.aborted) {
      const state = sending || (document.hidden && game) ? {} : await exchange();
      await pause(state.busy ? POLL_BUSY : POLL_IDLE);
    }
  })();
}
