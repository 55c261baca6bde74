// The vertex stages: one for cubes, and one for every other mesh.

@group(0) @binding(1) var<storage, read> visible: array<Visible>;

const CUBES_PER_BATCH = 256u;
const VERTICES_PER_CUBE = 8u;
const OFF_SCREEN = vec4(2.0, 2.0, 2.0, 1.0);

fn rotate(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

fn locate(entity: Visible, local: vec3f) -> vec3f {
    return entity.position + rotate(entity.rotation, local * entity.scale);
}

fn tint(entity: Visible) -> vec4f {
    let srgb = unpack4x8unorm(entity.color);
    let curve = pow((srgb.rgb + 0.055) / 1.055, vec3(2.4));
    return vec4(select(curve, srgb.rgb / 12.92, srgb.rgb <= vec3(0.04045)), srgb.a);
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) material: u32,
}

// Cubes come in swarms. At most three faces of one can be seen, so this makes only those: seven
// vertices and six triangles. An instance is a batch of cubes, since an instance as small as one
// cube leaves most of a GPU's lanes idle. `range` is the start and length of the draw's bucket.
fn cube_corner(index: u32, batch: u32, range: vec2u) -> Corner {
    let item = batch * CUBES_PER_BATCH + index / VERTICES_PER_CUBE;
    let cube = visible[range.x + min(item, range.y - 1u)];
    let is_parallel = view.is_parallel != 0u;
    let to_eye = -select(cube.position, view.forward.xyz, is_parallel);
    let eye = rotate(vec4(-cube.rotation.xyz, cube.rotation.w), to_eye);
    // From inside, a cube is invisible, as any other mesh is.
    if item >= range.y || (!is_parallel && all(abs(eye) < abs(cube.scale) / 2.0)) {
        return Corner(OFF_SCREEN, vec3(0.0), vec3(0.0), vec4(0.0), 0u);
    }
    // Mirror the cube so that corner 7 is the one nearest the eye.
    let toward = select(vec3(-1.0), vec3(1.0), eye > vec3(0.0));
    let bits = vec3f((vec3(index) >> vec3(0u, 1u, 2u)) & vec3(1u));
    // Only the corners with one bit set lead a triangle, and for them this is the face's normal.
    let normal = rotate(cube.rotation, bits * toward);
    let position = locate(cube, (bits - 0.5) * toward * sign(cube.scale));
    let clip = view.clip_from_eye * vec4(position, 1.0);
    return Corner(clip, position, normal, tint(cube), cube.material);
}

@vertex
fn cube_vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) batch: u32,
    @location(0) range: vec2u,
) -> Corner {
    return cube_corner(index, batch, range);
}

@vertex
fn cube_outline(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) batch: u32,
    @location(0) range: vec2u,
) -> @builtin(position) vec4f {
    return cube_corner(index, batch, range).clip;
}

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) range: vec2u,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) tangent: vec4f,
    @location(6) binding: u32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) @interpolate(flat) opacity: f32,
    @location(5) @interpolate(flat) material: u32,
    @location(6) tangent: vec4f,
    @location(7) own_position: vec3f,
    @location(8) @interpolate(flat) slot: u32,
}

fn mesh_point(source: Vertex) -> Point {
    let vertex = posed(source);
    let entity = visible[vertex.range.x + vertex.instance];
    let position = locate(entity, vertex.position);
    // Normals scale by the inverse, and a flattened mesh still has them.
    let signs = select(vec3(1.0), vec3(-1.0), entity.scale < vec3(0.0));
    let stretched = normalize(vertex.normal * signs / max(abs(entity.scale), vec3(1e-5)));
    let tangent = rotate(entity.rotation, vertex.tangent.xyz * entity.scale);
    let color = tint(entity);
    return Point(
        view.clip_from_eye * vec4(position, 1.0),
        position,
        rotate(entity.rotation, stretched),
        vertex.uvs,
        vertex.color * vec4(color.rgb, 1.0),
        color.a,
        entity.material,
        vec4(tangent, vertex.tangent.w * signs.x * signs.y * signs.z),
        vertex.position,
        slot_of(vertex),
    );
}

@vertex
fn mesh_vertex(source: Vertex) -> Point {
    return mesh_point(source);
}

@vertex
fn mesh_outline(vertex: Vertex) -> @builtin(position) vec4f {
    let entity = visible[vertex.range.x + vertex.instance];
    return view.clip_from_eye * vec4(locate(entity, posed(vertex).position), 1.0);
}
