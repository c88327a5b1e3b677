const CURVE_COLOURS = ["#ece7da", "#3b4a6b", "#7fb7a4", "#8a5a83", "#d9a566", "#5d8fc4", "#6b4a3b", "#a9b56b"];

// Draws a review's chances into an <svg>, once: x is the step, up to `last`, and y runs down from
// 100%. `chances` has a list for each step that was judged; its bands are stacked from the bottom.
// The steps in `marked` get dots, and `pick` gets a step that is tapped. Returns what moves the cursor.
function drawCurve(curve, last, chances, marked, pick) {
  const span = Math.max(1, last), colours = CURVE_COLOURS.slice(0, chances[0]?.length ?? 0);
  const spot = (step, band) => `${step},${100 - 100 * chances[step].slice(0, band + 1).reduce((a, b) => a + b)}`;
  const outline = band => `0,100 ${chances.map((_, step) => spot(step, band)).join(" ")} ${chances.length - 1},100`;
  const dots = marked.filter(step => step < chances.length).map(step => `M${spot(step, 0)}h0`).join("");
  curve.setAttribute("viewBox", `0 0 ${span} 100`);
  curve.innerHTML = `
    ${colours.map((colour, band) => `<polygon points="${outline(band)}" fill="${colour}"/>`).reverse().join("")}
    <line x2="${span}" y1="50" y2="50" stroke="#888" stroke-dasharray="4 4"/>
    <line class="cursor" y2="100" stroke="#e0a800" stroke-width="2"/>
    <path d="${dots}" stroke="#e5484d" stroke-width="7" stroke-linecap="round"/>`;
  curve.onclick = event => {
    const box = curve.getBoundingClientRect();
    pick(Math.round(span * (event.clientX - box.left) / box.width));
  };
  return step => ["x1", "x2"].forEach(end => curve.querySelector(".cursor").setAttribute(end, step));
}
