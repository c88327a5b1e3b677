// A card's name in a few signs. U+FE0E keeps a suit from becoming an emoji.
function cardLabel([rank, suit]) {
  if (!suit) return rank;
  return rank === "X" ? jokerLabel : `${rankLabels["A23456789TJQK".indexOf(rank)]}${"♥♦♣♠"["HDCS".indexOf(suit)]}\ufe0e`;
}

// cardElement("QS") draws a card. The suits are paths, so no font can turn them into emoji.
const cardElement = (() => {
  const RANKS = "A23456789TJQK";
  const RED = "#c8202f", BLACK = "#1b1b22", GOLD = "#e3ad35", BLUE = "#27508f";
  const FOOT = "M0 1Q0 8-4 10H4Q0 8 0 1Z";
  const disc = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`;
  const SUITS = {
    H: "M0 10C-3 5-9.5 1-9.5-4.5C-9.5-11-1.5-11.5 0-5C1.5-11.5 9.5-11 9.5-4.5C9.5 1 3 5 0 10Z",
    D: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
    C: disc(0, -5.3, 4.7) + disc(-5, 2, 4.7) + disc(5, 2, 4.7) + disc(0, 0, 2.5) + FOOT,
    S: "M0-10.5C-3-5.5-9-2.5-9 2.5C-9 8-1.5 8 0 3C1.5 8 9 8 9 2.5C9-2.5 3-5.5 0-10.5Z" + FOOT,
  };
  // For each number of pips: the heights of the pairs, then of the single pips between them.
  const PIPS = {
    2: [[], [34, 106]], 3: [[], [34, 70, 106]], 4: [[34, 106], []], 5: [[34, 106], [70]],
    6: [[34, 70, 106], []], 7: [[34, 70, 106], [52]], 8: [[34, 70, 106], [52, 88]],
    9: [[34, 58, 82, 106], [70]], 10: [[34, 58, 82, 106], [46, 94]],
  };
  const HATS = {
    K: `<path d="M39 38l-2-13 7 6 6-9 6 9 7-6-2 13z" fill="${GOLD}"/><path d="M42 49q8 5 16 0-2 12-8 13-6-1-8-13z" fill="#ddd"/>`,
    Q: `<path d="M41 37q-7 12-4 21l6-3-1-13zM59 37q7 12 4 21l-6-3 1-13z" fill="#8a4b20"/><path d="M41 38l-1-8 5 3 5-7 5 7 5-3-1 8z" fill="${GOLD}"/><path d="M48 50h4" stroke="${RED}" stroke-width="1.5"/>`,
    J: `<path d="M56 32q3-9 13-8-3 8-13 8z" fill="${GOLD}"/><path d="M38 39q-1-10 12-10t13 9z" fill="${BLUE}"/><path d="M48 50h4"/>`,
  };

  const pip = (suit, x, y, size) =>
    `<path d="${SUITS[suit]}" transform="translate(${x} ${y}) scale(${size} ${y > 70 ? -size : size})"/>`;
  const bothWays = half => `${half}<g transform="rotate(180 50 70)">${half}</g>`;

  function court(rank, colour) {
    const figure = `<g stroke="${BLACK}" stroke-width=".6" stroke-linejoin="round">
      <path d="M28 70q1-14 16-16h12q15 2 16 16z" fill="${colour === RED ? RED : BLUE}"/>
      <path d="M42 55l8 15 8-15z" fill="${GOLD}"/><ellipse cx="50" cy="44" rx="9" ry="11" fill="#fbe0c3"/>
      <path d="M45 43h2.5M52.5 43h2.5" stroke-width="1.5"/>${HATS[rank]}</g>`;
    return `<rect x="27" y="19" width="46" height="102" rx="3" fill="#fdf3d7" stroke="${GOLD}"/>${bothWays(figure)}`;
  }

  function face([rank, suit]) {
    const colour = "HD".includes(suit) ? RED : BLACK;
    const index = RANKS.indexOf(rank);
    const squeeze = rank === "T" ? 'textLength="22" lengthAdjust="spacingAndGlyphs"' : "";
    const corner = `<text x="14" y="24" font-size="23" ${squeeze}>${rankLabels[index]}</text>${pip(suit, 14, 38, 0.85)}`;
    let middle;
    if (rank === "A") middle = pip(suit, 50, 70, 2.4);
    else if (rank in HATS) middle = court(rank, colour);
    else {
      const [pairs, singles] = PIPS[index + 1];
      middle = pairs.map(y => pip(suit, 36, y, 0.9) + pip(suit, 64, y, 0.9)).join("")
        + singles.map(y => pip(suit, 50, y, 0.9)).join("");
    }
    const topRight = pip(suit, 86, 15, 0.85); // It shows in a pile that is fanned downwards.
    return `<g fill="${colour}">${bothWays(corner)}${topRight}${middle}</g>`;
  }

  function joker(name) {
    const letters = [...jokerLabel].map((letter, at) => `<text x="12" y="${18 + 13 * at}" font-size="14">${letter}</text>`);
    return `<g fill="${name === "X1" ? RED : BLACK}">${bothWays(letters.join(""))}
      <circle cx="50" cy="82" r="15" fill="#fbe0c3"/><path d="M35 76q0-14-9-18 14-4 19 8 0-14 5-22 5 8 5 22 5-12 19-8-9 4-9 18z"/>
      <path d="${disc(26, 59, 3)}${disc(50, 43, 3)}${disc(74, 59, 3)}" fill="${GOLD}"/>
      <path d="M42 82h4M54 82h4M43 88q7 7 14 0" fill="none" stroke="${BLACK}" stroke-width="1.5"/></g>`;
  }

  function back() {
    let lattice = "";
    for (let y = 22; y < 130; y += 16) for (let x = 20; x < 90; x += 15) lattice += pip("D", x, y, 0.7);
    return `<rect x="6" y="6" width="88" height="128" rx="5" fill="${BLUE}"/><g fill="#6d93cf">${lattice}</g>`;
  }

  const drawn = new Map();
  return name => {
    if (!drawn.has(name)) {
      const card = document.createElement("div");
      card.className = "card";
      card.dataset.card = name;
      card.setAttribute("role", "img");
      card.setAttribute("aria-label", cardLabel(name));
      card.innerHTML = `<svg viewBox="0 0 100 140" font-family="Arial, sans-serif" font-weight="700" text-anchor="middle">
        <rect x=".5" y=".5" width="99" height="139" rx="8" fill="#fffefa" stroke="#9a9a92"/>
        ${name === "?" ? back() : name[0] === "X" ? joker(name) : face(name)}</svg>`;
      drawn.set(name, card);
    }
    return drawn.get(name).cloneNode(true);
  };
})();
