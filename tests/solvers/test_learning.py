import numpy as np

from podarki.solvers.learning import Adam


def test_adam_finds_the_bottom_of_a_narrow_valley():
    point, bottom = np.zeros(2, np.float32), np.array([3, -2], np.float32)
    adam = Adam(point)
    for step in range(1000):
        adam.step((point - bottom) * np.float32([1000, 0.1]), 0.05 * (1 - step / 1000))
    assert np.abs(point - bottom).max() < 0.01
