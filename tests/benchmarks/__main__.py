from tests.benchmarks.harness import main

main("khrest", "blind", "khrendiki", "chess", "runs", "comparisons", "laboratory", "table")
