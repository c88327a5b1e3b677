"""The signs that people write for a result, and for what they think of a move."""

import re

from podarki.solvers.chess.game import RESULTS

_SIGNS = {
    **{1: "!", 2: "?", 3: "!! ‼", 4: "?? ⁇", 5: "!? ⁉", 6: "?! ⁈", 7: "□", 10: "=", 13: "∞ ~"},
    **{14: "⩲ += +/=", 15: "⩱ =+ =/+", 16: "± +/-", 17: "∓ -/+", 18: "+- +--", 19: "-+ --+"},
    **{22: "⨀ ⊙", 32: "⟳", 36: "↑", 40: "→", 44: "=/∞ =∞ ∞/=", 132: "⇆ ⇄", 138: "⊕"},
    **{140: "Δ ∆", 142: "⌓", 146: "N TN"},
}
GLYPHS = {
    sign.replace("-", dash): number
    for number, signs in _SIGNS.items()
    for sign in signs.split()
    for dash in "-–—−"
}
"""Each sign's number among PGN's numeric annotation glyphs."""

_TO = " ?[-‐‑–—−:] ?"
_HALF = "(?:1[/⁄]2|½|0[.,]5)"
_SCORES = {
    1.0: rf"1{_TO}0|\+:[-–—−]",
    0.0: rf"0{_TO}1|[-–—−]:\+",
    0.5: rf"{_HALF}(?:{_TO}{_HALF})?|=:=",
    None: re.escape(RESULTS[None]),
}
_BARE_RESULT = "|".join(_SCORES.values())
_FIGURES = rf"{_BARE_RESULT}|[(\[](?:{_BARE_RESULT})[)\]]"
_IN_WORDS = {
    1.0: "(?i:ч[её]рные сдались|black resign(?:s|ed))",
    0.0: "(?i:белые сдались|white resign(?:s|ed))",
    0.5: "(?i:ничья|draw(?:n| agreed)?)",
}
_WORDS = "|".join(_IN_WORDS.values())
RESULT = rf"{_FIGURES}|(?:{_WORDS})(?:[.,]?\s+(?:{_FIGURES}))?".replace(" ", r"\ ")
"""A pattern for any result."""


def read_score(result: str) -> float | None:
    """White's score; None for an unfinished game, and for what is no result."""
    figures = re.sub(_WORDS, "", result).strip("()[].,! \n\t")
    for score, form in _SCORES.items():
        if score is not None and re.fullmatch(form, figures):
            return score
    return next((score for score, form in _IN_WORDS.items() if re.match(form, result)), None)
