"""Classroom 50's entry point. Save it as CLASSROOM/autograders/ASSIGNMENT/autograder.py.

Put a release's binary beside it, as `grader`. All that lies beside it is public, so an exercise of your own
goes there only as `grader bundle` writes it.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
EXERCISE = "mariokart"  # or str(HERE / "exercise")

result = Path("result.json")
result.unlink(missing_ok=True)  # one that the student committed must never stand
with tempfile.TemporaryDirectory() as folder:
    grader = Path(shutil.copy(HERE / "grader", folder))
    grader.chmod(0o755)  # the bundle may have lost the executable bit
    arguments = ["run", ".", "--exercise", EXERCISE, "--format", "classroom50"]
    # This also writes release-body.md, which tells the student what failed.
    run = subprocess.run([grader, *arguments], stdout=subprocess.PIPE, check=False)
if run.returncode == 0:
    result.write_bytes(run.stdout)
sys.exit(run.returncode)
