// Cubes, which come in swarms. At most three faces of one can be seen, so this draws only those:
// seven vertices and six triangles, lit once a face. An instance is a batch of cubes, since an
// instance as small as one cube leaves most of a GPU's lanes idle.

const CUBES_PER_BATCH = 256u;
const VERTICES_PER_CUBE = 8u;
const OFF_SCREEN = vec4(2.0, 2.0, 2.0, 1.0);

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> Corner {
    // Cubes are mesh 0, so they start the visible list.
    let item = batch * CUBES_PER_BATCH + index / VERTICES_PER_CUBE;
    let cube = visible[item];
    let eye = rotate(vec4(-cube.rotation.xyz, cube.rotation.w), -cube.position);
    // From inside, a cube is invisible, as any other mesh is.
    if item >= draws[0].visible_count || all(abs(eye) < cube.scale / 2.0) {
        return Corner(OFF_SCREEN, vec3(0.0));
    }
    // Mirror the cube so that corner 7 is the one nearest the eye.
    let toward = select(vec3(-1.0), vec3(1.0), eye > vec3(0.0));
    let bits = vec3f((vec3(index) >> vec3(0u, 1u, 2u)) & vec3(1u));
    // Only the corners with one bit set lead a triangle, and for them this is the face's normal.
    let normal = rotate(cube.rotation, bits * toward);
    return Corner(project(cube, (bits - 0.5) * toward), albedo(cube) * light(normal));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4(corner.color, 1.0);
}
