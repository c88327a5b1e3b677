from tests.benchmarks.harness import main

AREAS = (
    "khrest",
    "blind",
    "khrendiki",
    "chess",
    "runs",
    "comparisons",
    "laboratory",
    "table",
    "start",
)

if __name__ == "__main__":
    main(*AREAS)
