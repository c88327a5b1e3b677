"""`python -m tests.cli.khrest.lesson_pictures` draws docs/by-hand/, on the plain rules."""

from pathlib import Path

from podarki.cli.formats import card_face
from podarki.cli.khrest.drawing import place_name
from podarki.cli.language import LANGUAGES, set_language
from podarki.solvers.khrest import read_moves, read_seen

FOLDER = Path(__file__).parents[3] / "docs" / "by-hand"

# The deck, the first table, and the moves that lead to each of the others.
LESSONS = {
    "halves": (36, "N: KC 9H 7C; S: QH JH; E: KD 8S; W: TS TD AD; centre: 8C; ?", ["8C-S"]),
    "room": (16, "N: QC; S: JH; E: KD; W: QS; centre: KH; ?", ["JH-C JH-N", "KH-S"]),
    "tower": (
        16,
        "N: QH AC; S: JH; E: KD; W: QS; centre: KC; ?",
        ["JH-C", "AC-C AC-S", "JH-N", "AC-C AC-N", "KC-S"],
    ),
    "ending": (
        12,
        "N: KH QH QC AH; S: KC AC; E: KD QD AD; W: KS QS AS; ?",
        ["AH-C AH-S", "QC-C", "AH-C AC-C AC-N AH-N", "QC-S", "AH-C AC-C AC-S AH-N"],
    ),
    "trap": (36, "N: 6H; E: 7H; S: 8H; W: 9H; centre: 6D; ?", []),
}
FRAME, HEIGHT, PER_ROW = 290, 280, 3
SPOTS = [(145, 78), (238, 150), (145, 222), (52, 150), (145, 150)]
TINTS = ["#3f7fbf", "#c98a2b", "#3f7fbf", "#c98a2b", "#1c5c3c"]
FAN = 17


def text(x, y, words, size, colour):
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}">{words}</text>'


def pile(cards, place, moved, has_stock):
    """Cards are fanned to the right: the top one is wholly seen."""
    x, y = SPOTS[place]
    yield f'<rect x="{x - 45}" y="{y - 33}" width="90" height="66" rx="8" fill="{TINTS[place]}"/>'
    yield text(x, y + 29, place_name(place), 11, "#fff")
    left = x - 14 - FAN * (len(cards) - 1) // 2
    if has_stock:
        yield (
            f'<rect x="{left - 6}" y="{y - 24}" width="30" height="41" rx="4" fill="#8c2332"'
            ' stroke="#fff"/>'
        )
    for number, card in enumerate(cards):
        at, face = left + FAN * number, card_face(card)
        colour = "#c4161c" if face[-1] in "♥♦" else "#111"
        paper = "#fff0a0" if card in moved else "#fff"
        yield (
            f'<rect x="{at}" y="{y - 28}" width="30" height="42" rx="4" fill="{paper}"'
            ' stroke="#333"/>'
        )
        yield text(at + 9, y - 13, face[:-1], 14 if len(face) == 2 else 12, colour)
        yield text(at + 9, y + 4, face[-1], 16, colour)


def frame(number, piles, moves, has_stock):
    x, y = FRAME * (number % PER_ROW), HEIGHT * (number // PER_ROW)
    yield f'<g transform="translate({x} {y})">'
    yield f'<rect x="2" y="2" width="{FRAME - 4}" height="{HEIGHT - 4}" rx="12" fill="#27744c"/>'
    yield text(20, 266, number + 1, 18, "#fff")
    said = [f"{card_face(move.card)} → {place_name(move.to)}" for move in moves]
    for row in range(0, len(said), 2):
        yield text(FRAME // 2, 21 + 8 * row, ", ".join(said[row : row + 2]), 14, "#fff")
    for place, cards in enumerate(piles):
        yield from pile(cards, place, {move.card for move in moves}, has_stock and place == 4)
    yield "</g>"


def picture(deck, start, steps):
    position = read_seen(start.replace("?", "stock: ?"), deck).position()
    stock, parts = position.stock, []
    for number, moves in enumerate([[], *map(read_moves, steps)]):
        position = position.play(*moves)
        piles = position.piles if position.stock == stock else (*position.piles[:4], ())
        parts += frame(number, piles, moves, bool(stock))
    width, height = FRAME * min(len(steps) + 1, PER_ROW), HEIGHT * (len(steps) // PER_ROW + 1)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" viewBox="0 0 {width} {height}"'
        ' font-family="DejaVu Sans, Arial, sans-serif" text-anchor="middle">'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def pictures():
    try:
        for language in LANGUAGES:
            set_language(language)
            for name, lesson in LESSONS.items():
                yield FOLDER / f"{name}.{language}.svg", picture(*lesson)
    finally:
        set_language("en")


if __name__ == "__main__":
    for path, drawing in pictures():
        path.write_text(drawing, encoding="utf-8")
