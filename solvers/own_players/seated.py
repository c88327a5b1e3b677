from typing import Any

from podarki.solvers.interface import Driver


class Seated:
    def __init__(self, player: Any, seed: int, index: int | None, seat: int) -> None:
        self._driver, self._seat = Driver([player] * (seat + 1), seed, index), seat

    def act(self, view: Any, play: Any) -> Any:
        return self._driver.ask(self._seat, view, play)
