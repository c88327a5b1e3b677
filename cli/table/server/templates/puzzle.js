// What a table of puzzles adds to its game's table: the task, and then the verdict.
import { blocks } from "./documents.js";
import { _, button, el, fill } from "./dom.js";

export function drawPuzzle(game, face, table, main) {
  const { task, verdict, mark } = game.view.puzzle;
  if (!task) return; // The first is still being looked for.
  table.advice = mark && { blocks: [], state: mark };
  face.draw(game);
  const controls = main.querySelector(".controls"), sends = (selector, label, line) => button(selector, label, () => table.send(line));
  main.classList.add("puzzle");
  if (!verdict) return controls.prepend(el(".row.task", {}, el("p", {}, task), sends(".small", _("The answer"), "answer")));
  fill(controls, el(".report.solution", { role: "status" }, blocks(verdict)),
    game.over ? button(".primary", _("Back to the game"), () => history.back()) : sends(".primary", _("The next puzzle"), "next"));
}
