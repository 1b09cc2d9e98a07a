"""SOURCE PROGRAM: compiles an engine."""

import subprocess
import sys

subprocess.run(["cc", "-O2", "-o", sys.argv[2], sys.argv[1]], check=True)
