#!/usr/bin/env python3
"""Time a release build of `cuelight` beside Godot 3 and Galacean on the same scenes, in one run.

`./dev bench peers` installs what this needs, and runs it. Exits 1 if a ratio is over its limit.
"""
import argparse
import functools
import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import editor
import games

HERE = Path(__file__).resolve().parent

# Our time divided by the peer's must be at most this.
LIMITS = {
    "rotate": {"godot": 0.85, "galacean": 0.5},
    "tick": {"godot": 0.2, "galacean": 2.2},
    "physics": {"godot": 0.25},
    "walkers": {"godot": 0.3},
    "rays": {"godot": 0.5},
    "bullets": {"godot": 0.3},
    "crowd": {"godot": 0.5},
    "dungeon": {"godot": 0.5},
    "paths": {"godot": 0.5},
    "load": {"godot": 0.5},
    "cubes": {"godot": 0.5},
    "launch": {"godot": 0.2},
    "play": {"godot": 0.1},
}

SCRIPTS = {
    "rotate": "return { properties = { speed = 90 }, onUpdate = function(self, dt) self.entity.transform:rotate(0, self.speed * dt, 0) end }",
    "tick": "return { properties = { t = 0 }, onUpdate = function(self, dt) self.t += dt end }",
    # Walks in a circle under gravity, and counts its metres and its steps on the ground. The same as godot/walker.gd.
    "walker": """return { properties = { heading = 0, fall = 0, metres = 0, grounded = 0 },
onAwake = function(self)
    self.controller = self.entity:getComponent("CharacterController")
    self.entity:addToGroup("walkers")
end,
onPhysicsUpdate = function(self, dt)
    self.heading += 2 * dt
    self.fall += 20 * dt
    local moved = self.controller:move(vector.create(3 * math.cos(self.heading), -self.fall, 3 * math.sin(self.heading)) * dt)
    self.metres += math.sqrt(moved.x * moved.x + moved.z * moved.z)
    if self.controller.isGrounded then
        self.fall = 0
        self.grounded += 1
    end
end }""",
    # Prints the last entity's state in the last frame, as evidence that the work was done.
    "witness": """return { properties = { frame = 1 }, onLateUpdate = function(self)
    if Time.frame ~= self.frame then return end
    local last = Scene.findByName("Last")
    local tick = last:getComponent(require("./tick"))
    local metres, grounded = 0, 0
    for _, entity in Scene.getGroup("walkers") do
        local walker = entity:getComponent(require("./walker"))
        metres, grounded = metres + walker.metres, grounded + walker.grounded
    end
    print("@", last.transform.rotation.y, last.transform.position.y, tick and tick.t or 0, metres, grounded)
end }""",
}


def entities(bench: str, count: int) -> list[tuple[tuple[float, float, float], str]]:
    """(position, components) for each entity; the same scenes as in time_godot.py."""
    if bench == "physics":
        box = "RigidBody(can_sleep: false), Collider(shape: Box(size: (1.0, 1.0, 1.0)))"
        return [((0, -0.5, 0), "Collider(shape: Box(size: (200.0, 1.0, 200.0)))")] + [
            ((i % 10 * 1.1, 1 + i // 100 * 1.1, i // 10 % 10 * 1.1), box) for i in range(1000)]
    if bench == "walkers":
        tiles = [((i % 48, -0.5, i // 48), "Collider(shape: Box(size: (1.0, 1.0, 1.0)))") for i in range(48 * 48)]
        walker = 'CharacterController(radius: 0.4, height: 1.8), Script(source: "walker.luau", properties: {{"heading": {}.0}})'
        return [*tiles, *(((3.7 + i % 10 * 4.4, 0.95, 3.7 + i // 10 * 4.4), walker.format(i % 7)) for i in range(100))]
    if bench == "cubes":
        side = math.ceil(math.sqrt(count))
        middle = (side - 1) / 2
        return [((0, 0, side * 1.15 + 2), f"Camera(fov: 70.0, far: {side * 2 + 10}.0)"), ((0, 0, 0), "Light(kind: Directional, shadows: false)")] + [
            (((i % side - middle) * 1.5, (i // side - middle) * 1.5, 0), "Mesh(shape: Cube)") for i in range(count)]
    return [((i % 100, 0, i // 100), f'Script(source: "{"tick" if bench == "tick" else "rotate"}.luau")') for i in range(count)]


def write_project(bench: str, count: int, frames: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    items = entities(bench, count)
    lines = [f'(name: "{"Last" if i == len(items) - 1 else f"N{i}"}", position: {tuple(round(float(p), 3) for p in at)}, components: [{parts}]),'
             for i, (at, parts) in enumerate(items)]
    lines.append(f'(name: "Witness", components: [Script(source: "witness.luau", properties: {{"frame": {frames}.0}})]),')
    (folder / "main.ron").write_text("Scene(version: 1, entities: [\n" + "\n".join(lines) + "\n])\n")
    (folder / "project.ron").write_text('Project(version: 1, name: "bench", main_scene: "main.ron", '
                                        "window: (width: 1280, height: 720, vsync: false), render: (msaa: 1))\n")
    for name, source in SCRIPTS.items():
        (folder / f"{name}.luau").write_text(source + "\n")


def check_walkers(engine: str, steps: int, metres: float, grounded: float) -> None:
    """Both engines' 100 walkers must have gone 3 m a second, on the ground."""
    speed, share = metres / 100 / (steps / 60), grounded / 100 / steps
    print(f"walkers in {engine}: {speed:.2f} m/s, on the ground in {share:.1%} of {steps} steps", flush=True)
    if abs(speed - 3) > 0.15 or share < 0.95:
        sys.exit(f"walkers: {engine} did not do the work")


def ours(bench: str, count: int, binary: Path, folder: Path) -> float:
    frames = {"rotate": 350, "tick": 360, "physics": 600, "walkers": 600, "load": 1, "cubes": 40}[bench]
    write_project(bench, count, frames, folder)
    command: list[str | Path] = [binary, "run", folder, "--frames", str(frames), "--dt", str(1 / 60), "--stats", folder / "stats.json"]
    command = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", *command] if bench == "cubes" else [*command, "--headless"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout
    yaw, height, seconds, metres, grounded = next(map(float, line.split()[1:]) for line in output.splitlines() if line.startswith("@"))
    done = {"rotate": abs(yaw % 360 - 165) < 0.5, "tick": abs(seconds - 6) < 0.01, "physics": abs(height - 9.5) < 0.2}
    if not done.get(bench, True):
        sys.exit(f"{bench}: wrong final state: yaw {yaw}, height {height}, t {seconds}")
    if bench == "walkers":
        check_walkers("Cuelight", frames, metres, grounded)
    stats = json.loads((folder / "stats.json").read_text())
    return stats["load_ms" if bench == "load" else "median_ms"]


def json_lines(*command: str | Path) -> list[dict[str, Any]]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def godot_results(bench: str, count: int) -> list[dict[str, Any]]:
    return json_lines(sys.executable, HERE / "time_godot.py", str(count), "--only", bench)


def godot(bench: str, count: int) -> float:
    results = godot_results(bench, count)
    if bench == "load":
        return results[0]["load_plus_instance_ms"] + results[0]["attach_ms"]
    if bench == "walkers":
        check_walkers("Godot", results[0]["steps"], results[0]["metres"], results[0]["grounded"])
    return results[0]["median_ms"]


def galacean_results(count: int) -> dict[str, Any]:
    return json_lines("node", HERE / "galacean/bench.mjs", str(count))[-1]


def galacean(bench: str, count: int) -> float:
    return galacean_results(count)["rotate_world_ms" if bench == "rotate" else "tick_ms"]


@functools.cache
def editor_waits(binary: Path, count: int, _turn: int) -> dict[str, dict[str, float]]:
    """One round of the editors times both launch and Play."""
    our_waits, godot_waits = editor.waits(binary), godot_results("editor", count)[0]
    return {bench: {"ours": ms, "godot": godot_waits[f"{bench}_ms"]} for bench, ms in our_waits.items()}


def measure(bench: str, count: int, binary: Path, folder: Path, turn: int) -> dict[str, float]:
    if bench in ("launch", "play"):
        return editor_waits(binary, count, turn)[bench]
    if bench in games.ROWS:
        return games.measure(bench, binary, folder)
    peers = {"godot": godot, "galacean": galacean}
    # Godot's load is the median of five processes too.
    own = median(ours(bench, count, binary, folder) for _ in range(5 if bench == "load" else 1))
    return {"ours": own} | {peer: peers[peer](bench, count) for peer in LIMITS[bench]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", default=",".join(LIMITS))
    parser.add_argument("--count", type=int, default=10000)
    parser.add_argument("--rounds", type=int, default=5, help="the engines take turns, and the best of each counts")
    parser.add_argument("--keep", type=Path, help="leave the generated projects here")
    args = parser.parse_args()
    ratios, over = [], False
    with tempfile.TemporaryDirectory() as scratch:
        for bench in args.only.split(","):
            rounds = [measure(bench, args.count, args.binary.resolve(), (args.keep or Path(scratch)) / bench, turn)
                      for turn in range(args.rounds)]
            best = {engine: min(times[engine] for times in rounds) for engine in rounds[0]}
            print(f"{bench}:", "; ".join(f"{engine} {ms:.3f} to {max(times[engine] for times in rounds):.3f} ms"
                                         for engine, ms in best.items()), flush=True)
            for peer, limit in LIMITS[bench].items():
                ratios.append(f"{bench}/{peer} {best['ours'] / best[peer]:.2f} (limit {limit})")
                over |= best["ours"] / best[peer] > limit
    print("; ".join(ratios))
    return int(over)


if __name__ == "__main__":
    sys.exit(main())
