"""Writes a mesh of art.py as a GLB, with its skin and clip if it has bones."""
import json
import math
import struct
from collections.abc import Sequence
from typing import Any

from art import KEYS, Bone, Mesh

TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
COMPONENTS = {"f": 5126, "H": 5123}


def glb(mesh: Mesh, picture: str, bones: Sequence[Bone] = ()) -> bytes:
    data = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []

    def accessor(rows: Sequence[Sequence[float]], code: str = "f") -> int:
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed + bytes(-len(packed) % 4))
        accessors.append({"bufferView": len(accessors), "componentType": COMPONENTS[code], "count": len(rows), "type": TYPES[len(rows[0])],
                          "min": [min(column) for column in zip(*rows)], "max": [max(column) for column in zip(*rows)]})
        return len(accessors) - 1

    attributes = {"POSITION": accessor(mesh.positions), "NORMAL": accessor(mesh.normals), "TEXCOORD_0": accessor(mesh.uvs)}
    nodes: list[dict[str, Any]] = [{"name": "Mesh", "mesh": 0}]
    document: dict[str, Any] = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1] if bones else [0]}], "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": attributes, "indices": accessor([[it] for it in mesh.indices], "H"), "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
        "textures": [{"source": 0}], "images": [{"uri": picture}], "bufferViews": views, "accessors": accessors,
    }
    if bones:
        attributes["JOINTS_0"] = accessor([(a, b, 0, 0) for a, b, _ in mesh.bindings], "H")
        attributes["WEIGHTS_0"] = accessor([(1 - share, share, 0, 0) for _, _, share in mesh.bindings])
        nodes[0]["skin"] = 0
        for index, bone in enumerate(bones):
            nodes.append({"name": f"Bone{index}", "translation": bone.offset})
            if bone.parent >= 0:
                nodes[bone.parent + 1].setdefault("children", []).append(index + 1)
        inverses = accessor([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-it for it in bone.place), 1) for bone in bones])
        document["skins"] = [{"joints": list(range(1, len(nodes))), "inverseBindMatrices": inverses}]
        times = accessor([[key / (KEYS - 1)] for key in range(KEYS)])
        turns = [accessor([(0, 0, math.sin(it / 2), math.cos(it / 2)) for it in bone.angles]) for bone in bones]
        document["animations"] = [{"name": "swing", "samplers": [{"input": times, "output": it} for it in turns],
                                   "channels": [{"sampler": i, "target": {"node": i + 1, "path": "rotation"}} for i in range(len(bones))]}]
    text = json.dumps(document | {"buffers": [{"byteLength": len(data)}]}).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
