"""The kit, the level and the figure of the game-shaped rows, as plain data that both engines are given."""
import math
import random
import struct
import zlib
from dataclasses import dataclass, field

Vector = tuple[float, float, float]

ROOMS, TILES, TILE, HEIGHT = 6, 4, 4.0, 4.0
ROOM = TILES * TILE
PIECES, LAMPS = 2000, 50
LAMP_RANGE = 12.0
# In a corner of a room in the middle, looking through two doorways.
EYE: Vector = (2 * ROOM + 2.0, 1.7, 3 * ROOM - 2.0)
EYE_YAW = -35.0


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    uvs: list[tuple[float, float]] = field(default_factory=list)
    # Anticlockwise.
    indices: list[int] = field(default_factory=list)
    # For a skin: each vertex's two joints, and the second one's weight.
    bindings: list[tuple[int, int, float]] = field(default_factory=list)

    def add_box(self, centre: Vector, size: Vector) -> None:
        for axis in range(3):
            for side in (-1, 1):
                first = len(self.positions)
                for u, v in [(-1, -1), (1, -1), (1, 1), (-1, 1)]:
                    corner = {axis: side, (axis + 1) % 3: u * side, (axis + 2) % 3: v}
                    x, y, z = (centre[i] + corner[i] * size[i] / 2 for i in range(3))
                    self.positions.append((x, y, z))
                    self.normals.append((side * (axis == 0), side * (axis == 1), side * (axis == 2)))
                    self.uvs.append(((u + 1) / 2, (v + 1) / 2))
                self.indices += [first + i for i in (0, 1, 2, 0, 2, 3)]


# For each piece: its size, and how many stones it has along each axis. Its origin is its middle.
KIT: dict[str, tuple[Vector, tuple[int, int, int]]] = {
    "slab": ((TILE, 0.5, TILE), (4, 1, 4)),
    "wall": ((TILE, HEIGHT, 0.5), (4, 6, 1)),
    "lintel": ((TILE, 1.0, 0.5), (4, 2, 1)),
    "pillar": ((1.0, HEIGHT, 1.0), (2, 6, 2)),
    "crate": ((1.0, 1.0, 1.0), (3, 3, 1)),
}


def piece_mesh(name: str) -> Mesh:
    """Stones that stand out by different amounts from a core."""
    (width, height, depth), (across, up, deep) = KIT[name]
    mesh, noise = Mesh(), random.Random(name)
    mesh.add_box((0, 0, 0), (width - 0.1 * (width < TILE), height - 0.1 * (name == "slab"), depth - 0.1 * (depth < TILE)))
    for i in range(across * up * deep):
        x, y, z = (i % across + 0.5) / across - 0.5, (i // across % up + 0.5) / up - 0.5, (i // across // up + 0.5) / deep - 0.5
        gap = noise.uniform(0.02, 0.08)
        mesh.add_box((x * width, y * height, z * depth), (width / across - gap, height / up - gap, depth / deep - gap))
    return mesh


def stone_png(side: int = 128) -> bytes:
    noise = random.Random(1)
    rows = b"".join(b"\0" + bytes(shade for _ in range(side) for shade in [noise.randrange(130, 190)] * 3) for _ in range(side))
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks)


def room_corners() -> list[tuple[float, float]]:
    return [(i % ROOMS * ROOM, i // ROOMS * ROOM) for i in range(ROOMS * ROOMS)]


def level() -> list[tuple[str, Vector, float]]:
    """Each piece's name, position and yaw. Every room has pillars, crates in its corners, and a doorway to each neighbour."""
    side = ROOMS * TILES
    pieces: list[tuple[str, Vector, float]] = [
        ("slab", ((i % side + 0.5) * TILE, y, (i // side + 0.5) * TILE), 0) for y in (-0.25, HEIGHT + 0.25) for i in range(side * side)]
    for line in range(ROOMS + 1):
        for tile in range(side):
            name, y = ("lintel", HEIGHT - 0.5) if 0 < line < ROOMS and tile % TILES == 1 else ("wall", HEIGHT / 2)
            along = (tile + 0.5) * TILE
            pieces += [(name, (along, y, line * ROOM), 0), (name, (line * ROOM, y, along), 90)]
    pieces += [("pillar", (x + a, HEIGHT / 2, z + b), 0) for x, z in room_corners() for a in (4, 8, 12) for b in (4, 8, 12)]
    pieces += [("crate", (x + a, y, z + b), 0)
               for y in (0.5, 1.5) for x, z in room_corners() for a in (0.75, ROOM - 0.75) for b in (0.75, ROOM - 0.75)]
    return pieces[:PIECES]


def lamps() -> list[tuple[Vector, bool]]:
    """Each lamp's position, and whether it casts shadows, as the four nearest to the eye do."""
    places: list[Vector] = [(x + 6, 3.0, z + 10) for x, z in room_corners()]
    nearest: list[Vector] = sorted(places, key=lambda at: math.dist(at, EYE))
    places += [(x + 4, y, z - 4) for x, y, z in nearest[:LAMPS - len(places)]]
    return [(at, rank < 4) for rank, at in enumerate(sorted(places, key=lambda at: math.dist(at, EYE)))]


def open_places(count: int, seed: int) -> list[Vector]:
    noise = random.Random(seed)
    return [(x + noise.choice((6, 10)), 0.0, z + noise.choice((6, 10))) for x, z in noise.choices(room_corners(), k=count)]


def walkable_rectangles() -> list[tuple[float, float, float, float]]:
    """The floor half a metre from everything, as least and greatest X and Z. Godot's player cannot work this out."""
    cuts = [0.75, 3, 5, 7, 9, 11, 13, ROOM - 0.75]
    rectangles = []
    for x, z in room_corners():
        for i in range(7):
            for j in range(7):
                is_pillar, is_crate = i % 2 and j % 2, i in (0, 6) and j in (0, 6)
                if not is_pillar and not is_crate:
                    rectangles.append((x + cuts[i], z + cuts[j], x + cuts[i + 1], z + cuts[j + 1]))
        if x > 0:
            rectangles.append((x - 0.75, z + 5, x + 0.75, z + 7))
        if z > 0:
            rectangles.append((x + 5, z - 0.75, x + 7, z + 0.75))
    return rectangles


@dataclass
class Bone:
    parent: int
    # From its parent, and from the figure's feet.
    offset: Vector
    place: Vector
    # About Z, in radians, at each key of a clip that lasts one second.
    angles: list[float]


KEYS = 25


def figure() -> tuple[Mesh, list[Bone]]:
    """21 bones and 3,840 triangles: a trunk and four limbs, each a tube over four bones that all swing."""
    mesh, bones = Mesh(), [Bone(-1, (0, 0.9, 0), (0, 0.9, 0), [0.0] * KEYS)]
    limbs = [(0, 0.0, 0.22, 0.17), (0, -0.08, -0.21, 0.08), (0, 0.08, -0.21, 0.08), (3, -0.17, 0.0, 0.06), (3, 0.17, 0.0, 0.06)]
    rings, around = 24, 16
    for parent, dx, dy, radius in limbs:
        first_bone, first_vertex, (x, y, _) = len(bones), len(mesh.positions), bones[parent].place
        for i in range(4):
            angles = [0.2 * math.sin(math.tau * key / (KEYS - 1) + len(bones)) for key in range(KEYS)]
            bones.append(Bone(len(bones) - 1 if i else parent, (dx, dy, 0) if i else (0, 0, 0), (x + dx * i, y + dy * i, 0), angles))
        for ring in range(rings + 1):
            along = 4 * ring / rings
            for step in range(around):
                cos, sin, length = math.cos(math.tau * step / around), math.sin(math.tau * step / around), math.hypot(dx, dy)
                normal = (-dy / length * cos, dx / length * cos, sin)
                mesh.positions.append((x + dx * along + normal[0] * radius, y + dy * along + normal[1] * radius, sin * radius))
                mesh.normals.append(normal)
                mesh.uvs.append((step / around, ring / rings))
                mesh.bindings.append((first_bone + min(int(along), 3), first_bone + min(int(along) + 1, 3), along % 1))
                if ring < rings:
                    a, b = (first_vertex + ring * around + it % around for it in (step, step + 1))
                    mesh.indices += [a, b, b + around, a, b + around, a + around]
    return mesh, bones


def crowd() -> list[Vector]:
    """Rows that rise like a stand, so that every figure is seen from CROWD_EYE."""
    return [((i % 10 - 4.5) * 2, i // 10 * 1.2 - 6, -(i // 10) * 0.5) for i in range(100)]


CROWD_EYE: Vector = (0.0, 0.0, 10.0)
