"""The rows that are shaped like games. Each engine reports figures about its work, and the two must agree."""
import json
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median

import art
import time_godot
from desktop import screen
from glb import glb

HERE = Path(__file__).resolve().parent


@dataclass
class Row:
    frames: int
    # What the figures are, and by what share the engines' may differ.
    figures: str
    tolerance: float = 0.01
    is_drawn: bool = False


ROWS = {
    "rays": Row(100, "hits, metres"),
    "bullets": Row(200, "alive, metres flown by each", 0.06),
    "crowd": Row(40, "figures, height of a hand", is_drawn=True),
    "dungeon": Row(20, "pieces, lamps", is_drawn=True),
    # Godot's search does not always find the shortest way.
    "paths": Row(7, "paths found, metres", 0.15),
}
# The least correlation of the engines' last pictures. Their lamps fade differently with distance.
LIKENESS = 0.7
# Godot's glow is off too.
NIGHT = 'Environment(sky: "#000000", horizon: "#000000", ground: "#000000", bloom: 0)'


def entity(at: art.Vector, components: str, yaw: float = 0, group: str = "") -> str:
    return f'(position: {at}, rotation: (0, {yaw}, 0), groups: {json.dumps(group.split())}, components: [{components}]),'


def script(name: str, **properties: object) -> str:
    fields = ", ".join(f'"{key}": {value}' for key, value in properties.items())
    return f'Script(source: "{name}.luau", properties: {{{fields}}})'


def trips() -> list[tuple[art.Vector, art.Vector]]:
    return list(zip(art.open_places(200, 1), art.open_places(200, 2)))


def casters() -> list[art.Vector]:
    return [(x + 0.3, 1.5, z + 0.1) for x, _, z in art.open_places(100, 3)]


def entities(bench: str) -> list[str]:
    """The same scenes as godot/game.gd builds."""
    origin = (0.0, 0.0, 0.0)
    if bench == "bullets":
        return [entity((0, -0.5, 0), "Collider(shape: Box(size: (400, 1, 400)))"), entity(origin, script("gun"))]
    if bench == "crowd":
        return [entity(art.CROWD_EYE, "Camera(fov: 70)"), entity(origin, "Light(shadows: false)"),
                entity(origin, NIGHT),
                *(entity(at, f'Model(source: "figure.glb"), Animator(time: {i / 100})', group="counted") for i, at in enumerate(art.crowd()))]
    if bench == "dungeon":
        lamps = [entity(at, f"Light(kind: Point, range: {art.LAMP_RANGE}, intensity: 12, shadows: {str(casts).lower()})", group="lamps")
                 for at, casts in art.lamps()]
        return [entity(art.EYE, "Camera(fov: 70, far: 200)", art.EYE_YAW), entity(origin, NIGHT), *lamps,
                *(entity(at, f'Model(source: "{name}.glb")', yaw, "counted") for name, at, yaw in art.level())]
    solids = [entity(at, f"Collider(shape: Box(size: {art.KIT[name][0]}))", yaw) for name, at, yaw in art.level()]
    if bench == "rays":
        return solids + [entity(at, script("caster"), group="counted") for at in casters()]
    return [*solids, entity(origin, "NavMesh()"), *(entity(start, script("traveller", goal=goal), group="counted") for start, goal in trips())]


def write_project(bench: str, folder: Path) -> None:
    shutil.copytree(HERE / "cuelight", folder, dirs_exist_ok=True)
    (folder / "stone.png").write_bytes(art.stone_png())
    mesh, bones = art.figure()
    (folder / "figure.glb").write_bytes(glb(mesh, "stone.png", bones))
    for name in art.KIT:
        (folder / f"{name}.glb").write_bytes(glb(art.piece_mesh(name), "stone.png"))
    witness = entity((0, 0, 0), script("evidence", row=f'"{bench}"', frame=ROWS[bench].frames))
    (folder / "main.ron").write_text("\n".join(["Scene(version: 1, entities: [", *entities(bench), witness, "])"]))


def ours(bench: str, binary: Path, folder: Path) -> tuple[float, list[float]]:
    write_project(bench, folder)
    row = ROWS[bench]
    command: list[str | Path] = [binary, "run", folder, "--frames", str(row.frames), "--dt", str(1 / 60), "--stats", folder / "stats.json"]
    command += ["--screenshot", folder / "cuelight.png"] if row.is_drawn else ["--headless"]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=600).stdout
    return json.loads((folder / "stats.json").read_text())["median_ms"], [float(word) for word in output.split()]


def godot(bench: str, folder: Path) -> tuple[float, list[float]]:
    mesh, bones = art.figure()
    data = {
        "row": bench, "folder": str(folder.resolve()), "level": art.level(), "sizes": {name: it[0] for name, it in art.KIT.items()},
        "kit": {name: asdict(art.piece_mesh(name)) for name in art.KIT}, "lamps": art.lamps(), "lamp_range": art.LAMP_RANGE,
        "eye": art.EYE, "eye_yaw": art.EYE_YAW, "casters": casters(), "trips": trips(), "walkable": art.walkable_rectangles(),
        "figure": asdict(mesh), "bones": [asdict(bone) for bone in bones], "crowd": art.crowd(), "crowd_eye": art.CROWD_EYE,
    }
    row = ROWS[bench]
    scene = time_godot.scene([time_godot.script("game")], [], "script = ExtResource( 1 )")
    result = time_godot.play(scene, row.frames, "GLES3" if row.is_drawn else "GLES2", row.is_drawn, json.dumps(data))
    return median(result["frame_us"]) / 1000, result["evidence"]


def likeness(folder: Path) -> float:
    command: list[str | Path] = ["convert", folder / "cuelight.png", folder / "godot.png", "-alpha", "off", "-colorspace", "Gray", "-resize", "25%",
                                 "-metric", "NCC", "-compare", "-format", "%[distortion]", "info:"]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)


def measure(bench: str, binary: Path, folder: Path) -> dict[str, float]:
    with screen():
        (our_ms, our_figures), (their_ms, their_figures) = ours(bench, binary, folder), godot(bench, folder)
    row = ROWS[bench]
    alike = likeness(folder) if row.is_drawn else None
    told = "; ".join(f"{engine} {', '.join(f'{it:.6g}' for it in figures)}" for engine, figures in [("Cuelight", our_figures), ("Godot", their_figures)])
    print(f"{bench} ({row.figures}): {told}" + ("" if alike is None else f"; pictures correlate by {alike:.2f}"), flush=True)
    agree = all(a > 0 and abs(a - b) <= row.tolerance * a for a, b in zip(our_figures, their_figures, strict=True))
    if not agree or (alike is not None and alike < LIKENESS):
        sys.exit(f"{bench}: the engines did not do the same work")
    return {"ours": our_ms, "godot": their_ms}
