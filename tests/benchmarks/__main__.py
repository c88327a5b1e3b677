from tests.benchmarks.harness import main

AREAS = (
    "khrest",
    "blind",
    "real_decks",
    "khrendiki",
    "khrendiki_tutor",
    "chess",
    "chess_tutor",
    "tutor",
    "runs",
    "comparisons",
    "laboratory",
    "table",
    "start",
)

if __name__ == "__main__":
    main(*AREAS)
