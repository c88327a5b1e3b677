const SQUARE = 45; // The size that the men are drawn at.
const SHADES = ["#b58863", "#f0d9b5"];
// A die's pips, as cells of a 3 by 3 grid.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const part = id => document.getElementById(id);

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

const corner = square => ({ x: SQUARE * (square % 8), y: SQUARE * (7 - (square >> 3)) });
const tile = (square, fill) => shape("rect", { ...corner(square), width: SQUARE, height: SQUARE, fill });

for (let square = 0; square < 64; square++) {
  const light = (square + (square >> 3)) % 2, { x, y } = corner(square), fill = SHADES[1 - light];
  part("board").append(tile(square, SHADES[light]));
  if (square % 8 === 0) part("board").append(shape("text", { x: x + 1.5, y: y + 9, fill }, square / 8 + 1));
  if (square < 8) part("board").append(shape("text", { x: x + 38, y: y + 43, fill }, "abcdefgh"[square]));
}
const layer = part("board").appendChild(shape("g", {}));

function die(face) {
  const pips = PIPS[face - 1].map(cell =>
    shape("circle", { cx: 8 + 7 * (cell % 3), cy: 8 + 7 * Math.floor(cell / 3), r: 2.7, fill: "#222" }));
  return shape("svg", { viewBox: "0 0 30 30" }, shape("rect", { width: 30, height: 30, rx: 6, fill: "#fffdf5" }), ...pips);
}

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
  const letters = step.men.replace(/\d/g, gap => " ".repeat(gap)).replaceAll("/", "");
  layer.replaceChildren(...(step.squares ?? []).map(square => tile(square, step.played ? "#c8d42a88" : "#5b7fd088")));
  [...letters].forEach((letter, at) => {
    if (letter === " ") return;
    if (step.checks.includes(letter)) layer.append(tile(at ^ 56, "#e5484db0"));
    layer.append(shape("use", { href: `#man-${letter}`, ...corner(at ^ 56) }));
  });
  part("board").dataset.men = step.men;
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
