#!/usr/bin/env python3
"""Time real Godot 3; one JSON line a measurement.

    time_godot.py [N] [--only rotate,tick,physics,walkers,load,cubes,editor]

The game measurements use the release binary on a private Xvfb, with the render
loop off except in "cubes". "editor" also needs openbox and xdotool.
"""
import argparse
import json
import math
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from typing import Any

from desktop import background, screen

HERE = Path(__file__).resolve().parent
RUNNER, EDITOR = "godot3-runner", "godot3"

PROJECT = """config_version=4
[application]
config/name="bench"
run/main_scene="res://main.tscn"
[display]
window/size/width=1280
window/size/height=720
window/vsync/use_vsync=false
[editor_plugins]
enabled=PoolStringArray( "stopwatch" )
[rendering]
quality/driver/driver_name="{driver}"
"""


# Scenes, as .tscn text.

def node(name: str, kind: str, *properties: str, parent: str = ".") -> str:
    return "\n".join([f'[node name="{name}" type="{kind}" parent="{parent}"]', *properties])


def at(x: float, y: float, z: float) -> str:
    return f"transform = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, {x:g}, {y:g}, {z:g} )"


def scene(resources: list[str], nodes: list[str], root: str = "") -> str:
    return "\n".join(["[gd_scene format=2]", *resources, '[node name="Root" type="Spatial"]', root, *nodes, ""])


def script(name: str) -> str:
    return f'[ext_resource path="res://{name}.gd" type="Script" id=1]'


def scripted_scene(n: int, name: str) -> str:
    return scene([script(name)], [
        node(f"N{i}", "Spatial", at(i % 100, 0, i // 100), "script = ExtResource( 1 )") for i in range(n)])


def stack_scene() -> str:
    """1 m boxes, 1.1 m apart, the lowest layer 0.5 m above the floor."""
    shapes = [f'[sub_resource type="BoxShape" id={i}]\nextents = Vector3( {half} )'
              for i, half in [(1, "100, 0.5, 100"), (2, "0.5, 0.5, 0.5")]]
    nodes = [node("Floor", "StaticBody", at(0, -0.5, 0)),
             node("Shape", "CollisionShape", "shape = SubResource( 1 )", parent="Floor")]
    for i in range(1000):
        place = at(i % 10 * 1.1, 1 + i // 100 * 1.1, i // 10 % 10 * 1.1)
        nodes.append(node(f"N{i}", "RigidBody", place, "can_sleep = false"))
        nodes.append(node("Shape", "CollisionShape", "shape = SubResource( 2 )", parent=f"N{i}"))
    return scene(shapes, nodes)


def walkers_scene() -> str:
    """48 by 48 flush 1 m boxes, and 100 capsules 1.8 m tall that each walk a circle of their own."""
    resources = [script("walker"), '[sub_resource type="BoxShape" id=1]\nextents = Vector3( 0.5, 0.5, 0.5 )',
                 '[sub_resource type="CapsuleShape" id=2]\nradius = 0.4\nheight = 1.0']
    nodes = []
    for i in range(48 * 48):
        nodes.append(node(f"T{i}", "StaticBody", at(i % 48, -0.5, i // 48)))
        nodes.append(node("Shape", "CollisionShape", "shape = SubResource( 1 )", parent=f"T{i}"))
    for i in range(100):
        place = at(3.7 + i % 10 * 4.4, 0.95, 3.7 + i // 10 * 4.4)
        nodes.append(node(f"N{i}", "KinematicBody", place, "script = ExtResource( 1 )", f"heading = {i % 7}.0"))
        # Godot 3's capsule lies along Z.
        nodes.append(node("Shape", "CollisionShape", "rotation_degrees = Vector3( 90, 0, 0 )", "shape = SubResource( 2 )",
                          parent=f"N{i}"))
    return scene(resources, nodes)


def cubes_scene(n: int, root_script: str | None = None) -> str:
    """Still 1 m cubes, 1.5 m apart in a wall facing the camera; one light, no shadows."""
    side = math.ceil(math.sqrt(n))
    middle = (side - 1) / 2
    nodes = [node("Camera", "Camera", at(0, 0, side * 1.15 + 2), f"far = {side * 2 + 10}"),
             node("Light", "DirectionalLight", "rotation_degrees = Vector3( -35, 25, 0 )")]
    nodes += [node(f"N{i}", "MeshInstance", at((i % side - middle) * 1.5, (i // side - middle) * 1.5, 0),
                   "mesh = SubResource( 1 )") for i in range(n)]
    mesh = '[sub_resource type="CubeMesh" id=1]\nsize = Vector3( 1, 1, 1 )'
    if root_script:
        return scene([script(root_script), mesh], nodes, "script = ExtResource( 1 )")
    return scene([mesh], nodes)


# Running things.

@contextmanager
def project(main_scene: str, driver: str = "GLES3") -> Iterator[tuple[Path, dict[str, str]]]:
    """A throwaway project and home folder; gives the project's path and the environment."""
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home) / "project"
        shutil.copytree(HERE / "godot", folder)
        (folder / "project.godot").write_text(PROJECT.format(driver=driver))
        (folder / "main.tscn").write_text(main_scene)
        env = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
        yield folder, {**env, "HOME": home, "LANG": "en_US", "LIBGL_ALWAYS_SOFTWARE": "1"}


def play(main_scene: str, frames: int, driver: str = "GLES2", render: bool = False, data: str = "{}") -> dict[str, Any]:
    with project(main_scene, driver) as (folder, env):
        (folder / "data.json").write_text(data)
        command = [RUNNER, "--path", str(folder), "--audio-driver", "Dummy", "--fixed-fps", "60", "--script", "res://timer.gd"]
        run = subprocess.run(command + ([] if render else ["--disable-render-loop"]), capture_output=True,
                             text=True, timeout=300, env={**env, "BENCH_FRAMES": str(frames)})
    for line in run.stdout.splitlines():
        if line.startswith("@result "):
            return json.loads(line[8:])
    raise SystemExit(f"Godot gave no result:\n{run.stderr}")


def emit(name: str, **fields: Any) -> None:
    print(json.dumps({"bench": name, **fields, "load_average": round(os.getloadavg()[0], 2)}), flush=True)


def emit_frames(name: str, result: dict[str, Any], warm_up: int, *evidence: str, **fields: Any) -> None:
    ms = sorted(us / 1000 for us in result["frame_us"][warm_up:])
    emit(name, **fields, median_ms=round(median(ms), 3), mean_ms=round(mean(ms), 3), p95_ms=ms[len(ms) * 95 // 100],
         frames=len(ms), binary=RUNNER, **{key: result[key] for key in ("debug_build", *evidence)})


# The measurements.

def rotate(n: int) -> None:
    emit_frames("rotate", play(scripted_scene(n, "spin"), 360), 60, "last_moved", n=n)


def tick(n: int) -> None:
    emit_frames("tick", play(scripted_scene(n, "tick"), 360), 60, "last_moved", n=n)


def physics(_n: int) -> None:
    # No warm-up: the fall is part of the work.
    emit_frames("physics", play(stack_scene(), 600), 0, "physics", "steps", "asleep", "top_y", n=1000)


def walkers(_n: int) -> None:
    emit_frames("walkers", play(walkers_scene(), 600), 0, "physics", "steps", "metres", "grounded", n=100)


def load(n: int) -> None:
    runs = [play(scripted_scene(n, "spin"), 1) for _ in range(5)]  # a new process each, so nothing is cached

    def ms(*parts: str) -> float:
        return round(median(sum(run[f"{part}_us"] for part in parts) for run in runs) / 1000, 1)

    emit("load", n=runs[0]["children"], load_plus_instance_ms=ms("load", "instance"), load_ms=ms("load"),
         instance_ms=ms("instance"), attach_ms=ms("attach"), runs=len(runs), binary=RUNNER)


def cubes(n: int) -> None:
    emit_frames("cubes", play(cubes_scene(n), 40, "GLES3", render=True), 10, "drawn", "size", "adapter", n=n)


def ms_until(stamp: Path, since: float) -> int:
    while not (stamp.exists() and stamp.read_text().endswith("\n")):
        if time.time() - since > 120:
            raise SystemExit(f"gave up waiting for {stamp.name}")
        time.sleep(0.05)
    elapsed = int(stamp.read_text()) - round(since * 1000)
    stamp.unlink()
    return elapsed


def editor(_n: int) -> None:
    """The first launch has an empty home folder (no settings, no shader cache); later ones reuse it."""
    starts, plays = [], []
    with project(cubes_scene(9, "first_frame")) as (folder, env), background("openbox", env=env):
        time.sleep(1)
        for _ in range(3):
            since = time.time()
            with background(EDITOR, "--path", folder, "--audio-driver", "Dummy", "--editor", "res://main.tscn", env=env):
                starts.append(ms_until(folder.parent / "editor.stamp", since))
                time.sleep(3)
                for _ in range(2):
                    since = time.time()
                    subprocess.run(["xdotool", "key", "F5"], check=True)
                    plays.append(ms_until(folder.parent / "game.stamp", since))
                    time.sleep(3)
    emit("editor", launch_ms=median(starts[1:]), play_ms=median(plays[1:]), binary=EDITOR)


def main() -> None:
    benches = {bench.__name__: bench for bench in (rotate, tick, physics, walkers, load, cubes, editor)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("n", nargs="?", type=int, default=10000)
    parser.add_argument("--only", default=",".join(benches))
    args = parser.parse_args()
    with screen():
        for name in args.only.split(","):
            benches[name](args.n)


if __name__ == "__main__":
    main()
