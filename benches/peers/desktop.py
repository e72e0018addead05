"""A private X display, and programs that run on it."""
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def background(*command: str | Path, **options: Any) -> Iterator[subprocess.Popen[str]]:
    quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, text=True, **(quiet | options))
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


@contextmanager
def screen(*flags: str | Path) -> Iterator[None]:
    with background("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1600x900x24", *flags,
                    stdout=subprocess.PIPE) as xvfb:
        assert xvfb.stdout
        os.environ["DISPLAY"] = ":" + xvfb.stdout.readline().strip()
        yield
