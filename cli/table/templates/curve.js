// Draws a review's chances into #curve, once: x is the step, and y runs down from 100%.
// `chances` has a list for each step that was judged, with a chance for each of `colours`; the bands
// are stacked from the bottom. The steps in `mistakes` get dots. Returns what moves the cursor.
function drawCurve(chances, colours, mistakes) {
  const curve = document.getElementById("curve"), span = Math.max(1, captions.length - 1);
  const spot = (step, band) => `${step},${100 - 100 * chances[step].slice(0, band + 1).reduce((a, b) => a + b)}`;
  const outline = band => `0,100 ${chances.map((_, step) => spot(step, band)).join(" ")} ${chances.length - 1},100`;
  const dots = mistakes.filter(step => step < chances.length).map(step => `M${spot(step, 0)}h0`).join("");
  curve.setAttribute("viewBox", `0 0 ${span} 100`);
  curve.innerHTML = `
    ${colours.map((colour, band) => `<polygon points="${outline(band)}" fill="${colour}"/>`).reverse().join("")}
    <line x2="${span}" y1="50" y2="50" stroke="#888" stroke-dasharray="4 4"/>
    <line class="cursor" y2="100" stroke="#e0a800" stroke-width="2"/>
    <path d="${dots}" stroke="#e5484d" stroke-width="7" stroke-linecap="round"/>`;
  curve.onclick = event => {
    const box = curve.getBoundingClientRect();
    goTo(Math.round(span * (event.clientX - box.left) / box.width));
  };
  return step => ["x1", "x2"].forEach(end => curve.querySelector(".cursor").setAttribute(end, step));
}
