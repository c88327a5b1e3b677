const [NORTH, EAST, SOUTH, WEST, CENTRE] = [0, 1, 2, 3, 4];

// Draws the places, whose `names` are by number, and gives the function that lays the cards on them.
// The cards `known` beforehand slide off the stock when they are turned.
function makeCross(cross, names, stockLabel, known = []) {
  const HOMES = ["♥︎", "♦︎", "♣︎", "♠︎", ""];
  const outlines = new Map(Object.entries(names).map(([place, name]) => {
    const [outline, label, note] = ["div", "span", "i"].map(tag => document.createElement(tag));
    outline.className = "place";
    if (cross.id) outline.id = `place-${place}`;
    note.append(HOMES[place]);
    label.append(`${name} `, note);
    outline.append(label, HOMES[place]);
    return [Number(place), cross.appendChild(outline)];
  }));
  const stockBack = cross.appendChild(cardElement("?"));
  const cards = new Map(known.map(name => [name, cross.appendChild(cardElement(name))]));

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

  return ({ piles, stock, moved }) => {
    const width = outlines.get(CENTRE).offsetWidth;
    const faceUp = new Set(piles.flat());
    const faceDown = stock ? 1 : 0;
    const stockSpot = fan(CENTRE, piles[CENTRE].length + faceDown, width)(0);
    for (const [place, outline] of outlines) {
      const pile = piles[place], below = place === CENTRE ? faceDown : 0;
      const spot = fan(place, pile.length + below, width);
      put(outline, spot(0), 0);
      outline.dataset.pile = pile.join(" ");
      pile.forEach((name, at) => {
        if (!cards.has(name)) cards.set(name, cardElement(name));
        const card = cards.get(name);
        put(card, spot(at + below), name === moved && at === pile.length - 1 ? 99 : at + 2);
        card.dataset.place = place;
        if (!card.parentNode) cross.append(card);
      });
    }
    for (const [name, card] of cards) {
      card.style.visibility = faceUp.has(name) ? "" : "hidden";
      card.classList.toggle("moved", name === moved);
      if (!faceUp.has(name)) put(card, stockSpot, 0);
    }
    put(stockBack, stockSpot, 1);
    stockBack.style.visibility = stock ? "" : "hidden";
    outlines.get(CENTRE).querySelector("i").textContent = stock ? stockLabel.replace("{n}", stock) : "";
  };
}
