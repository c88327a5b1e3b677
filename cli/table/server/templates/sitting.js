// What every table has: its bar, the link with the server, progress, cautions, hints and lessons.
//
// A game's table.js exports emblem(), board(state) for the boards of its documents, lessons(game),
// and mount(root, table). That gives { draw(game), tools(game), key(name) }, and perhaps:
//   adviser(game)   the verb whose advice is wanted at once, as a coach's is
//   verbs           by their names, what to do for the verbs that the server leaves to the page
import { api, outcomeOf, pause } from "./api.js";
import { blocks, scriptOf, showRules } from "./documents.js";
import { _, askText, button, choose, confirm, dialog, el, fill, iconButton, kept, language, progressLine, settle, toast } from "./dom.js";
import { deleteGame, tableOf } from "./home.js";
import { drawPuzzle } from "./puzzle.js";
import { makeSeats } from "./seats.js";

const POLL_BUSY = 250, POLL_IDLE = 1000;
const isCutShort = block => block.kind === "CutShort";

// The link may ask for a seat, or for the rules.
export function showGame(root, id, wish, signal) {
  const [bar, main, status] = [el("header.bar"), el("main.table"), el(".status", { role: "status" })];
  const seats = makeSeats(id, wanted => work({ sit: wanted }).then(({ error }) => toast(error)));
  const working = new Map(); // This phone's requests that take a while, with their progress.
  let game = null, script = null, face = null, mounted = null, latest = {}, drawn = "";
  let asked = 0, heard = 0, sending = false, lesson = null;
  let answering = null; // The question that was on the screen when the person began to answer.
  root.classList.add("playing");
  fill(root, bar, main, status);
  drawBar();

  // Answers may overtake each other; only the latest request's is drawn.
  async function exchange(body) {
    const number = ++asked, state = await api(`games/${id}`, body, table.uncovered === null ? {} : { seat: table.uncovered });
    if (number > heard && !signal.aborted && !state.offline) {
      heard = number;
      await accept((latest = state));
    }
    return state;
  }

  async function accept(state) {
    if (state.game) {
      const isFirst = !game, isNew = game?.question !== state.game.question;
      game = state.game;
      mounted ??= scriptOf(tableOf(game.table).game.key).then(found => (face = (script = found).mount(main, table)));
      await mounted;
      if (isNew) table.advice = null;
      if (drawn !== (drawn = JSON.stringify(game))) redraw();
      if (isFirst) arrive();
      if (isNew) {
        settle();
        const verb = face.adviser?.(game);
        if (verb) table.advise(verb);
      }
    }
    drawStatus();
  }

  function arrive() {
    const isSeated = game.seats.some(seat => seat.mine), isFree = seat => !seat.mine && !seat.taken;
    const invited = game.seats.find(({ seat }) => String(seat) === wish);
    history.replaceState(null, "", `#/game/${id}`);
    if (wish === "rules") return table.show("rules");
    if (isSeated || game.over) return;
    if (invited && isFree(invited)) work({ sit: [invited.seat] }).then(({ error }) => toast(error));
    else if (invited || game.seats.some(isFree)) seats.show(game);
  }

  function drawStatus() {
    const [request, progress] = [...working].at(-1) ?? [], petition = game?.petition;
    const answer = agrees => () => work({ petition: petition.id, agrees }).then(({ error }) => toast(error));
    const before = status.dataset.shows;
    const show = (key, ...parts) => {
      if (before === (status.dataset.shows = key)) return;
      fill(status, parts);
      if (petition?.asks) settle();
    };
    if (!latest.game && latest.error) show(latest.error, el("span.bad", {}, latest.error));
    else if (petition) {
      show(JSON.stringify(petition), el("span", {}, petition.text), petition.asks
        ? [button("", _("No"), answer(false)), button(".primary", _("Yes"), answer(true))]
        : iconButton("close", _("Close"), answer(false)));
    } else if (progress || latest.busy) {
      status.dataset.shows = "progress";
      progressLine(status, progress ?? latest.busy, () => (request ? (request.stop = true) : work({ pause: true })));
    } else if (game?.paused) show(game.paused, el("span", {}, game.paused), button(".primary", _("Go on"), () => table.send("")));
    else show("");
  }

  // `isWanted` tells whether anyone still waits for it. A quiet one shows no progress.
  async function work(request, { isQuiet = false, isWanted = () => true } = {}) {
    const outcome = await outcomeOf(request, async () => {
      request.stop ||= !isWanted();
      const state = await exchange(request);
      if (state.progress && !isQuiet) working.set(request, state.progress);
      drawStatus();
      return state;
    }, signal);
    working.delete(request);
    drawStatus();
    return outcome;
  }

  // Any line that could be typed. It asks about a caution, and shows a document.
  async function obey(line, question = answering, confirmed = false) {
    const taught = lesson, outcome = await work({ line, question, confirmed });
    if (outcome.caution) return (await confirm(_("Are you sure?"), outcome.caution, _("Yes, play it"))) ? obey(line, question, true) : { abandoned: true };
    if (outcome.verb) present(outcome);
    else if (taught && !outcome.error && !outcome.abandoned) teach([...(kept.get(`${id} taught`) ?? []), taught]);
    return outcome;
  }

  function present(outcome) {
    const own = { quit: () => (location.hash = ""), show: redraw, save: () => toast(_("Every step is saved as it is made.")), hint: () => takeAdvice(outcome), try: () => (location.hash = `#/game/${outcome.id}`), ...face.verbs };
    const titles = { review: _("Review"), rules: _("Rules"), odds: _("Odds"), why: _("Why") };
    if (own[outcome.verb]) own[outcome.verb](outcome);
    else showDocument(titles[outcome.verb] ?? tableOf(game.table).table.title, outcome.blocks, outcome.verb === "review" && game.view.replay);
  }

  function showDocument(title, said, hasReplay) {
    const { question, undo } = game, mayPlay = undo && (!game.seats.length || game.seats.some(seat => seat.mine));
    return dialog(title, close => {
      const rewind = number => { close(); table.send(`rewind ${number}`, question); };
      const retry = number => { close(); table.show(`try ${number}`); };
      return el(".report", {}, blocks(said, { board: script.board, rewind: mayPlay && rewind, retry }),
        hasReplay && el("a.button.primary", { href: `/api/games/${id}/replay?lang=${language}` }, _("Replay the game")));
    });
  }

  function takeAdvice({ blocks: said, of }) {
    if (of !== game.question) return;
    table.advice = { blocks: said, state: said.find(block => block.state)?.state };
    redraw();
  }

  function teach(taught) {
    kept.set(`${id} taught`, taught);
    redraw();
  }

  const table = {
    id,
    redraw,
    uncovered: null, // On a shared phone, the seat whose cards are shown.
    advice: null, // For the question on the screen: its blocks, and the state of its board.
    // Plays a line as if it were typed, and tells whether it was played.
    async send(line, question) {
      if (sending) return false;
      sending = main.ariaBusy = true;
      const { error, abandoned, blocks: said } = await obey(line, question);
      sending = main.ariaBusy = false;
      toast(error ?? said?.find(isCutShort)?.text);
      return !error && !abandoned && !said;
    },
    // `ask` opens a dialogue. After a refusal it is opened again, with what was typed and why.
    async insist(ask, lineOf = typed => typed) {
      for (let typed, error; (typed = await ask(typed, error));) {
        ({ error } = await obey(lineOf(typed)));
        if (!error) return;
      }
    },
    async show(line) {
      const { error, verb, blocks: said } = await obey(line);
      toast(error ?? (verb ? "" : said?.[0].text));
    },
    // A verb's document, for the script's own use.
    async fetch(line, options) {
      const outcome = await work({ line }, options);
      if (!options?.isQuiet && (options?.isWanted() ?? true)) toast(outcome.error);
      return outcome;
    },
    async advise(verb = "hint") {
      const { question } = game, isWanted = () => game.question === question;
      const { blocks: said = [], of = question } = await table.fetch(verb, { isWanted });
      takeAdvice({ blocks: said, of });
    },
    // The advice in a line, which leads to its figures.
    adviceLine() {
      const { blocks: said, state } = table.advice ?? {};
      if (!said?.length) return null;
      const text = [said.find(isCutShort)?.text, state?.text].filter(Boolean).join(" ");
      return state && said.some(block => block.kind === "Table")
        ? button(".advice", [text, el("u", {}, _("Why"))], () => showDocument(_("Hint"), said.filter(block => !block.state)))
        : el("p.prompt.unsure", {}, state?.text ?? said.map(block => block.text).join(" "));
    },
    async uncover(seat) {
      table.uncovered = seat;
      await exchange();
      settle();
    },
    bookmark: number => work({ bookmark: number, question: game.question }, { isQuiet: true }),
    review: () => table.show("review"),
    news: (most = 2) => el(".news", { "aria-live": "polite", "--lines": most }, el("", {}, game.news.map(line => el("p", {}, line)))),
    ending: text => el(".ending", {}, el("h2", {}, text), el(".row", {},
      button(".primary", _("Review"), table.review),
      el("a.button", { href: `#/new/${game.table}` }, _("A new game")))),
  };

  // A lesson is the first rule that matters now, of those that the person has not yet played by.
  function lessonBox() {
    const taught = kept.get(`${id} taught`);
    const [key, text] = (taught && !game.over && script.lessons(game).find(one => one && !taught.includes(one[0]))) || [];
    lesson = key;
    return text && el(".lesson", { role: "note" }, el("p", {}, text), iconButton("close", _("Close"), () => teach([...taught, key])));
  }

  function redraw() {
    if (signal.aborted) return;
    drawBar();
    main.dataset.question = game.question;
    kept.set("latest", id);
    if (game.view.puzzle) return drawPuzzle(game, face, table, main);
    face.draw(game);
    const controls = main.querySelector(".controls");
    controls.querySelector(".above")?.remove();
    controls.prepend(el(".above", {}, seats.notice(game), lessonBox()));
    seats.follow(game);
  }

  function drawBar() {
    const found = game && tableOf(game.table), send = line => () => table.send(line);
    fill(bar,
      iconButton("back", _("All the games"), () => (location.hash = "")),
      el(".titles", {}, el("h1", {}, found?.table.title), el("p", {}, game?.view.title ?? found?.game.title)),
      iconButton("undo", _("Undo"), send("undo"), !game?.undo),
      iconButton("redo", _("Redo"), send("redo"), !game?.redo),
      iconButton("rules", _("Rules"), () => (latest.game ? table.show("rules") : showRules(found.game)), !game),
      iconButton("more", _("More"), showMenu, !game));
  }

  async function showMenu() {
    const isTaught = kept.get(`${id} taught`);
    const tool = await choose(_("More"), [
      ...(game.view.puzzle ? [[_("The next puzzle"), () => table.send("next")]] : face.tools(game)),
      [_("Review"), table.review],
      game.seats.length > 0 && [_("Seats and links"), () => seats.show(game)],
      game.names.length > 0 && !game.view.puzzle && [_("Rename a player"), rename],
      tableOf(game.table).table.firstGame && [isTaught ? _("Stop teaching me") : _("Teach me as I play"), () => teach(isTaught ? null : [])],
      [_("Type a command"), typeLine],
      [_("Delete this game"), async () => (await deleteGame(id, signal)) && (location.hash = "")],
    ]);
    answering = game.question;
    tool?.();
  }

  async function rename() {
    const number = await choose(_("Rename a player"), game.names.map((name, seat) => [name, seat + 1]));
    if (!number) return;
    const ask = (typed = game.names[number - 1], error) => askText(_("Rename a player"), typed, error).finally(() => (answering = game.question));
    await table.insist(ask, name => `rename ${number} ${name}`);
  }

  const typeLine = () => table.insist((typed, error) => {
    answering = game.question;
    return askText(_("Type a command"), typed, error, _("A move, a card or a score, as you would say it; or help, for the commands."));
  });

  // A tap on the table begins an answer. Those in the dialogues that it opens only go on with it.
  const begin = event => { if (game && !event.target.closest("dialog")) answering = game.question; };
  for (const kind of ["click", "keydown"]) addEventListener(kind, begin, { capture: true, signal });

  addEventListener("keydown", event => {
    if (!face || event.target.matches("input") || document.querySelector("dialog")) return;
    const command = event.ctrlKey || event.metaKey;
    if (command && event.code === "KeyZ") table.send(event.shiftKey ? "redo" : "undo");
    else if (!command && event.key === "/") typeLine();
    else if (command || event.altKey || !face.key(event.key)) return;
    event.preventDefault();
  }, { signal });

  // A browser lets go of the lock when the page is hidden, and gives none over plain HTTP.
  async function stayAwake() {
    const lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  }
  stayAwake();
  document.addEventListener("visibilitychange", () => document.hidden || (stayAwake(), exchange()), { signal });

  // Other phones and the terminal play the same game, so it is looked at now and then.
  (async () => {
    while (!signal.aborted) {
      if (!sending && !(document.hidden && game)) await exchange();
      for (let waited = 0; waited < POLL_IDLE && !(waited && latest.busy); waited += POLL_BUSY) await pause(POLL_BUSY);
    }
  })();
}
