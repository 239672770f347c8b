"""Run a module that prints a JSON object, and add its whole time and peak memory to that object.

This is a small process of its own because a child's peak memory starts at its parent's.
"""

import json
import resource
import subprocess
import sys
from time import perf_counter

if __name__ == "__main__":
    start = perf_counter()
    result = json.loads(subprocess.check_output([sys.executable, "-m", *sys.argv[1:]]))
    result["command_seconds"] = perf_counter() - start - result.get("curve_seconds", 0)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    result["peak_mb"] = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(json.dumps(result))
