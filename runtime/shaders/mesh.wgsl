// Places the vertices of meshes: morph targets, then the skin, then the entity's matrix.

override FACES_CAMERA = false;
override METRE_GRID = false;
override DEFORMED = false;
// Whether each entity has values of its own in the table, in place of the material's.
override OWN_VALUES = false;

struct PackedMaterial {
    // The colour. The emission, with the alpha below which a masked surface is cut away. Metal, roughness, a factor
    // for texture coordinates, and transmission. Then a custom shader's parameters.
    values: array<vec4f, 19>,
    // The strengths of the normal and occlusion maps, the index of refraction, and the thickness of glass.
    factors: vec4f,
    // For each map, a 2×2 matrix, then an offset and the index of its set of texture coordinates.
    uv_transforms: array<vec4f, 10>,
}

@group(1) @binding(0) var<uniform> material: PackedMaterial;
// For each vertex: four joints, their weights, and what each morph target adds to its position and to its normal.
@group(3) @binding(0) var deformations: texture_2d<f32>;

struct VertexInput {
    @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) x: vec3f,
    @location(5) y: vec3f,
    @location(6) z: vec3f,
    @location(7) origin: vec3f,
    @location(8) tint: vec4f,
    // The table's row that has: the rows of the joints and of the morph weights, how many weights there are, and how
    // many texels each vertex has in `deformations`. The entity's own values follow it.
    @location(9) row: u32,
}

struct Varyings {
    // A pass of depths must give a vertex the very same depth as the main pass does.
    @builtin(position) @invariant clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    // In metres along the mesh's own axes, from where a Cube has a corner.
    @location(4) metres: vec3f,
    @location(5) local: vec3f,
    @location(6) @interpolate(flat, either) row: u32,
}

// One vertex, as a custom shader sees it.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    local: vec3f,
    origin: vec3f,
}

fn material_value(row: u32, index: u32) -> vec4f {
    if OWN_VALUES {
        return table_row(row + 1u + index);
    }
    return material.values[index];
}

fn deformation(index: u32) -> vec4f {
    return textureLoad(deformations, vec2u(index & 2047u, index >> 11u), 0);
}

fn deformed(original: VertexInput) -> VertexInput {
    var in = original;
    let header = vec4u(table_row(in.row));
    let first = in.index * header.w;
    for (var index = 0u; index < header.z; index++) {
        // A target's index, and its weight.
        let morph = table_row(header.y + index);
        let texel = first + 2u + u32(morph.x) * 2u;
        in.position += deformation(texel).xyz * morph.y;
        in.normal += deformation(texel + 1u).xyz * morph.y;
    }
    if header.x > 0u {
        let joints = deformation(first);
        let weights = deformation(first + 1u);
        var skin = mat3x4f();
        for (var index = 0; index < 4; index++) {
            // The heaviest joints come first.
            if weights[index] == 0.0 {
                break;
            }
            let row = header.x + u32(joints[index]) * 3u;
            skin += mat3x4f(table_row(row), table_row(row + 1u), table_row(row + 2u)) * weights[index];
        }
        in.position = vec4f(in.position, 1.0) * skin;
        in.normal = vec4f(in.normal, 0.0) * skin;
    }
    return in;
}

fn placed(original: VertexInput, clip_from_world: mat4x4f) -> Varyings {
    var in = original;
    if DEFORMED {
        in = deformed(in);
    }
    var world = mat3x3f(in.x, in.y, in.z) * in.position + in.origin;
    if FACES_CAMERA {
        let across = in.position.xy * vec2f(length(in.x), length(in.y));
        world = in.origin + normalize(frame.right.xyz) * across.x + normalize(frame.up.xyz) * across.y;
    }
    let cofactors = mat3x3f(cross(in.y, in.z), cross(in.z, in.x), cross(in.x, in.y));
    let normal = cofactors * in.normal * select(1.0, -1.0, dot(cofactors[2], in.z) < 0.0);
    var metres = vec3f(0.0);
    if METRE_GRID {
        metres = (in.position + 0.5) * vec3f(length(in.x), length(in.y), length(in.z));
    }
    load_parameters(in.row);
    let v = vertex_hook(Vertex(world, unit(normal), in.uvs.xy, in.color, original.position, in.origin));
    return Varyings(clip_from_world * vec4f(v.position, 1.0), v.position, v.normal, vec4f(v.uv, in.uvs.zw),
        v.color * in.tint * material_value(in.row, 0u), metres, original.position, in.row);
}

@vertex
fn mesh_vertex(in: VertexInput) -> Varyings {
    return placed(in, frame.clip_from_world);
}

@vertex
fn depth_vertex(in: VertexInput) -> Varyings {
    return placed(in, map_from_world);
}
