const part = id => document.getElementById(id);
const drawBoard = makeBoard(part("board"));

const judged = data.filter(step => "chance" in step);
const mistakes = judged.flatMap((step, index) => (step.remark ? [index] : []));
const moveCursor = drawCurve(judged.map(step => [step.chance]), ["#ece7da"], mistakes);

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
  moveCursor(index);
}
