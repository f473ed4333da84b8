import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.skipif(not shutil.which("uv"), reason="builds with uv")
def test_a_wheel_runs_outside_the_checkout_with_its_lessons(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--out-dir", tmp_path, ROOT], check=True)  # by way of the sdist
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed := tmp_path / "installed")
    shipped = {path.name for path in (installed / "tutor" / "lessons").rglob("*")}
    assert shipped == {path.name for path in (ROOT / "lessons").rglob("*")}
    assert (installed / "tutor" / "tui" / "tutor.tcss").exists()
    done = subprocess.run(
        [sys.executable, "-m", "tutor"], cwd=installed, input="\n", capture_output=True, text=True
    )
    assert done.returncode == 0 and "==" in done.stdout
