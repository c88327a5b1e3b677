const part = id => document.getElementById(id);
const drawBoard = makeBoard(part("board"));

const judged = data.filter(step => "chance" in step);
const mistakes = judged.flatMap((step, index) => (step.remark ? [index] : []));
const moveCursor = drawCurve(part("curve"), data.length - 1, judged.map(step => [step.chance]), mistakes, step => goTo(step));

const arrow = part("board").appendChild(shape("g", { id: "better" }));
const moves = data.slice(1).map((step, index) => {
  const button = part("moves").appendChild(document.createElement("button"));
  button.type = "button";
  button.className = `side-${step.side}${step.remark ? " mistake" : ""}`;
  button.textContent = button.title = `${index + 1}. ${step.text} ${step.mark ?? ""}`.trim();
  button.onclick = () => goTo(index + 1);
  return button;
});

function selectMove(index) {
  const list = part("moves"), button = moves[index - 1];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button?.setAttribute("aria-current", "step");
  // Not scrollIntoView, which would scroll the page too.
  list.scrollTop = button ? button.offsetTop - (list.clientHeight - button.offsetHeight) / 2 : 0;
}

function draw(index) {
  const step = data[index];
  const fill = step.played ? "#c8d42a88" : "#5b7fd088";
  drawBoard(step.men, step.checks, (step.squares ?? []).map(square => [square, fill]));
  for (const side of [0, 1]) {
    part(`bank-${side}`).textContent = step.banks[side];
    part(`dice-${side}`).replaceChildren(...(step.side === side ? step.dice.map(die) : []));
  }
  part("chance").textContent = step.label ?? "?";
  part("luck").textContent = step.luck ?? "";
  part("remark").textContent = step.remark ?? "";
  arrow.replaceChildren(...(step.better ? [pointer(step.better)] : []));
  selectMove(index);
  moveCursor(index);
}
