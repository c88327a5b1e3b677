"""Every benchmark in turn, each in a process of its own."""

import subprocess
import sys

from tests.benchmarks import yardsticks

yardsticks.options(__doc__).parse_args()
for area in "khrest", "blind", "khrendiki", "chess", "runs":
    print(f"\n== {area}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{area}", *sys.argv[1:]], check=True)
