const [NORTH, EAST, SOUTH, WEST, CENTRE] = [0, 1, 2, 3, 4];
const cross = document.getElementById("cross");
const stockBack = cross.appendChild(cardElement("?"));
const cards = new Map([...data.piles.flat(), ...data.turned].map(name => [name, cross.appendChild(cardElement(name))]));

// Replaying from the start takes well under a millisecond for 5,000 moves.
function tableAt(step) {
  const piles = data.piles.map(pile => [...pile]);
  let turned = 0, moved = null;
  for (let move = 0; move < step; move++) {
    moved = piles[+data.routes[2 * move]].pop();
    piles[+data.routes[2 * move + 1]].push(moved);
    if (!piles[CENTRE].length && turned < data.stock) piles[CENTRE].push(data.turned[turned++]);
  }
  return { piles, stock: data.stock - turned, moved };
}

// Where a pile's cards lie. West and east fan downwards and the others sideways, closing up as they grow.
function fan(place, count, width) {
  const height = width * 1.4, top = width * 0.3, row = (cross.clientHeight - top - height) / 2;
  const spread = (room, widest) => Math.min(widest, room / Math.max(1, count - 1));
  if (place === WEST || place === EAST) {
    const gap = spread(2 * row, height * 0.2);
    const x = place === WEST ? 0 : cross.clientWidth - width;
    return at => [x, top + row + gap * (at - Math.max(0, count - 1) / 2)];
  }
  const gap = spread(cross.clientWidth - 3.3 * width, width * 0.3);
  const y = top + row * { [NORTH]: 0, [CENTRE]: 1, [SOUTH]: 2 }[place];
  return at => [(cross.clientWidth - width) / 2 + gap * (at - Math.max(0, count - 1) / 2), y];
}

function put(element, [x, y], layer) {
  element.style.transform = `translate(${x}px, ${y}px)`;
  element.style.zIndex = layer;
}

function draw(step) {
  const { piles, stock, moved } = tableAt(step);
  const width = document.getElementById("place-4").offsetWidth;
  const faceUp = new Set(piles.flat());
  const faceDown = stock ? 1 : 0;
  const stockSpot = fan(CENTRE, piles[CENTRE].length + faceDown, width)(0);
  piles.forEach((pile, place) => {
    const outline = document.getElementById(`place-${place}`);
    if (!outline) return;
    const below = place === CENTRE ? faceDown : 0;
    const spot = fan(place, pile.length + below, width);
    put(outline, spot(0), 0);
    outline.dataset.pile = pile.join(" ");
    pile.forEach((name, at) => put(cards.get(name), spot(at + below), name === moved && at === pile.length - 1 ? 99 : at + 2));
  });
  for (const [name, card] of cards) {
    card.style.visibility = faceUp.has(name) ? "" : "hidden";
    card.classList.toggle("moved", name === moved);
    if (!faceUp.has(name)) put(card, stockSpot, 0);
  }
  put(stockBack, stockSpot, 1);
  stockBack.style.visibility = stock ? "" : "hidden";
  document.querySelector("#place-4 i").textContent = stock ? stockLabel.replace("{n}", stock) : "";
}

addEventListener("resize", () => draw(Number(document.body.dataset.step)));
