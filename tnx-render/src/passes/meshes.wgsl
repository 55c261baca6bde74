// Every mesh but the cube: one instance an entity, lit for each pixel.

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) @interpolate(flat) albedo: vec3f,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) mesh: u32,
    @builtin(instance_index) instance: u32,
) -> Point {
    let entity = visible[draws[mesh].first_visible + instance];
    // Normals scale by the inverse, and a flattened mesh still has them.
    let stretched = normalize(normal / max(entity.scale, vec3(1e-5)));
    return Point(project(entity, position), rotate(entity.rotation, stretched), albedo(entity));
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    return vec4(point.albedo * light(normalize(point.normal)), 1.0);
}
