// The board, the men and the dice. The page defines the men, as <g id="man-K">.
const SQUARE = 45; // The size that the men are drawn at.

function shape(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

// Draws the squares into an <svg>, and gives the function that draws a position on them.
function makeBoard(svg, flipped = false) {
  const SHADES = ["#b58863", "#f0d9b5"];
  const seen = square => (flipped ? 63 - square : square);
  const corner = square => ({ x: SQUARE * (seen(square) % 8), y: SQUARE * (7 - (seen(square) >> 3)) });
  const tile = (square, fill) => shape("rect", { ...corner(square), width: SQUARE, height: SQUARE, fill });
  for (let square = 0; square < 64; square++) {
    const light = (square + (square >> 3)) % 2, { x, y } = corner(square), fill = SHADES[1 - light];
    svg.append(tile(square, SHADES[light]));
    if (seen(square) % 8 === 0) svg.append(shape("text", { x: x + 1.5, y: y + 9, fill }, (square >> 3) + 1));
    if (seen(square) < 8) svg.append(shape("text", { x: x + 38, y: y + 43, fill }, "abcdefgh"[square % 8]));
  }
  const layer = svg.appendChild(shape("g", {}));

  // `men` is a FEN's board, `checks` the letters of the attacked kings, `marks` pairs of a square and a colour.
  // It gives the letter on each square, from a8.
  return (men, checks, marks) => {
    const letters = men.replace(/\d/g, gap => " ".repeat(gap)).replaceAll("/", "");
    layer.replaceChildren(...marks.map(([square, fill]) => tile(square, fill)));
    [...letters].forEach((letter, at) => {
      if (letter === " ") return;
      if (checks.includes(letter)) layer.append(tile(at ^ 56, "#e5484db0"));
      layer.append(shape("use", { href: `#man-${letter}`, ...corner(at ^ 56) }));
    });
    svg.dataset.men = men;
    return letters;
  };
}

// An arrow between two squares.
function pointer(squares, flipped = false, fill = "#15781bc0") {
  const centre = square => [square % 8, 7 - (square >> 3)].map(n => SQUARE * ((flipped ? 7 - n : n) + 0.5));
  const [[x, y], [toX, toY]] = squares.map(centre);
  const neck = Math.hypot(toX - x, toY - y) - 18, degrees = Math.atan2(toY - y, toX - x) * 180 / Math.PI;
  return shape("path", { class: "pointer", fill, d: `M0-4H${neck}V-11l18 11-18 11V4H0z`, transform: `translate(${x} ${y}) rotate(${degrees})` });
}

function die(face) {
  // The pips, as cells of a 3 by 3 grid.
  const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
  const pips = PIPS[face - 1].map(cell =>
    shape("circle", { cx: 8 + 7 * (cell % 3), cy: 8 + 7 * Math.floor(cell / 3), r: 2.7, fill: "#222" }));
  return shape("svg", { viewBox: "0 0 30 30" }, shape("rect", { width: 30, height: 30, rx: 6, fill: "#fffdf5" }), ...pips);
}
