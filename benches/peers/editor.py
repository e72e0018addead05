"""Time Cuelight's editor from outside, by watching the screen. Its cubes are red, and a script turns one green."""
import mmap
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from desktop import background, screen

BLUE, GREEN, RED = range(3)
# In bytes: every 211th pixel, which no row's length is a multiple of.
STRIDE = 211 * 4
PIXEL_BYTES = 1600 * 900 * 4


def write_project(folder: Path) -> None:
    folder.mkdir()
    cubes = "".join(f'(position: ({i % 3 * 1.5 - 1.5}, {i // 3 * 1.5 - 1.5}, 0), components: [Mesh(color: "#ff0000"), '
                    f'Script(source: "turn.luau", enabled: {str(i == 4).lower()})]),' for i in range(9))
    (folder / "main.ron").write_text("Scene(version: 1, entities: [(position: (0, 0, 5.45), components: [Camera(fov: 70)]), "
                                     f"(rotation: (-35, 25, 0), components: [Light(shadows: false)]), {cubes}])")
    (folder / "turn.luau").write_text(
        'return { onStart = function(self) self.entity:getComponent("Mesh").color = vector.create(0, 1, 0) end }')
    (folder / "project.ron").write_text('Project(version: 1, main_scene: "main.ron")')


def ms_until(frame: mmap.mmap, hue: int, since: float) -> float:
    def shows() -> bool:
        channels = [frame[len(frame) - PIXEL_BYTES + channel::STRIDE] for channel in range(3)]
        own = channels.pop(hue)
        return sum(1 for a, b, c in zip(own, *channels) if a > 2 * b + 40 and a > 2 * c + 40) > 5

    if shows():
        raise SystemExit("the colour was on the screen before it was due")
    while not shows():
        if time.perf_counter() - since > 60:
            raise SystemExit("gave up waiting for the editor to draw")
        time.sleep(0.004)
    return (time.perf_counter() - since) * 1000


def waits(binary: Path) -> dict[str, float]:
    """As for Godot, the first launch and the first Play fill the caches, and are not counted."""
    starts, plays = [], []
    with tempfile.TemporaryDirectory() as scratch, screen("-fbdir", scratch):
        home = Path(scratch)
        write_project(home / "project")
        env = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")} | {"HOME": scratch}
        with background("openbox", env=env), open(home / "Xvfb_screen0", "rb") as file:
            frame = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            for _ in range(3):
                time.sleep(1)
                since = time.perf_counter()
                with background(binary, home / "project", env=env):
                    starts.append(ms_until(frame, RED, since))
                    for _ in range(2):
                        time.sleep(2)
                        since = time.perf_counter()
                        with background("xdotool", "key", "F5"):
                            plays.append(ms_until(frame, GREEN, since))
                            time.sleep(1)
                        subprocess.run(["xdotool", "key", "F8"], check=True)
    return {"launch": median(starts[1:]), "play": median(plays[1:])}
