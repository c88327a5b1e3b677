from tests.benchmarks.harness import main

AREAS = (
    "khrest",
    "blind",
    "khrendiki",
    "chess",
    "chess_tutor",
    "runs",
    "comparisons",
    "laboratory",
    "table",
    "start",
)

if __name__ == "__main__":
    main(*AREAS)
