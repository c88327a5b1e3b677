const part = id => document.getElementById(id);
const drawBoard = makeBoard(part("board"));

// The curve is drawn once: x is the step, and y runs down from 100%.
const span = Math.max(1, data.length - 1);
const judged = data.filter(step => "chance" in step);
const spot = index => `${index},${100 - 100 * judged[index].chance}`;
const cursor = shape("line", { y2: 100, stroke: "#e0a800", "stroke-width": 2 });
const dots = judged.map((step, index) => (step.remark ? `M${spot(index)}h0` : "")).join("");
part("curve").setAttribute("viewBox", `0 0 ${span} 100`);
part("curve").append(
  shape("polygon", { points: `0,100 ${judged.map((_, index) => spot(index)).join(" ")} ${judged.length - 1},100`, fill: "#ece7da" }),
  shape("line", { x2: span, y1: 50, y2: 50, stroke: "#888", "stroke-dasharray": "4 4" }),
  cursor,
  shape("path", { d: dots, stroke: "#e5484d", "stroke-width": 7, "stroke-linecap": "round" }),
);
part("curve").onclick = event => {
  const box = part("curve").getBoundingClientRect();
  goTo(Math.round(span * (event.clientX - box.left) / box.width));
};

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
  cursor.setAttribute("x1", index);
  cursor.setAttribute("x2", index);
}
