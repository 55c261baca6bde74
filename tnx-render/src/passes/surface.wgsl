// From a material and its textures to a colour, solid or see-through. `Shading` in `table.rs` lists the ways.

struct Map {
    matrix: vec4f,
    offset: vec2f,
    uv_set: u32,
    is_present: u32,
}

struct Surface {
    color: vec4f,
    emission: vec3f,
    // Below this alpha there is a hole.
    cutoff: f32,
    // Metallic and roughness.
    finish: vec2f,
    normal_scale: f32,
    occlusion_strength: f32,
    has_finish: u32,
    is_blended: u32,
    is_unlit: u32,
    maps: array<Map, 5>,
}

@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var finish_map: texture_2d<f32>;
@group(1) @binding(4) var finish_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emission_map: texture_2d<f32>;
@group(1) @binding(10) var emission_sampler: sampler;

// An entity's roughness is XORed with this, so that a word of zero is the plain material.
const PLAIN_ROUGHNESS = 153u;

fn mapped(map: Map, uvs: vec4f) -> vec2f {
    let uv = select(uvs.xy, uvs.zw, map.uv_set == 1u);
    return map.matrix.xy * uv.x + map.matrix.zw * uv.y + map.offset;
}

fn texel(map: Map, image: texture_2d<f32>, reader: sampler, uvs: vec4f) -> vec4f {
    var value = vec4(1.0);
    if map.is_present != 0u {
        value = textureSample(image, reader, mapped(map, uvs));
    }
    return value;
}

// A spot with no textures, and the entity's own material.
fn plain_spot(position: vec3f, normal: vec3f, color: vec3f, material: u32) -> Spot {
    let finish = unpack4x8unorm(material ^ (PLAIN_ROUGHNESS << 8u));
    let glow = f32(material >> 16u) / 256.0;
    return Spot(position, normal, normal, color, finish.x, finish.y, 1.0, color * glow);
}

// Without tangents, the texture's axes come from how its coordinates change between pixels.
fn bumped(point: Point, normal: vec3f) -> vec3f {
    let uv = mapped(surface.maps[2], point.uvs);
    let slope = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let du = vec2(dpdx(uv.x), dpdy(uv.x));
    let dv = vec2(dpdx(uv.y), dpdy(uv.y));
    let steps = mat2x3(dpdx(point.position), dpdy(point.position));
    let handedness = sign(du.x * dv.y - du.y * dv.x);
    let has_tangent = point.tangent.w != 0.0;
    let along_u = select(steps * vec2(dv.y, -dv.x) * handedness, point.tangent.xyz, has_tangent);
    let along_v = steps * vec2(-du.y, du.x) * handedness;
    let level = along_u - normal * dot(along_u, normal);
    let right = level * inverseSqrt(max(dot(level, level), 1e-36));
    // Green points up the image, which is against v.
    let side = select(-dot(cross(normal, right), along_v), point.tangent.w, has_tangent);
    let up = cross(normal, right) * sign(side);
    let tilt = (right * slope.x + up * slope.y) * surface.normal_scale;
    return normalize(tilt + normal * max(slope.z, 1e-3));
}

fn base_color(point: Point) -> vec4f {
    return point.color * surface.color * texel(surface.maps[0], color_map, color_sampler, point.uvs);
}

fn with_finish(plain: Spot, texel: vec4f) -> Spot {
    var spot = plain;
    if surface.has_finish != 0u {
        spot.metallic = saturate(surface.finish.x * texel.b);
        spot.roughness = saturate(surface.finish.y * texel.g);
    }
    return spot;
}

fn mesh_color(point: Point, color: vec3f, is_front: bool) -> vec3f {
    let finish = texel(surface.maps[1], finish_map, finish_sampler, point.uvs);
    var spot = with_finish(plain_spot(point.position, normalize(point.normal), color, point.material), finish);
    if surface.maps[2].is_present != 0u {
        spot.normal = bumped(point, spot.normal);
    }
    let open = texel(surface.maps[3], occlusion_map, occlusion_sampler, point.uvs).r;
    spot.occlusion = mix(1.0, open, surface.occlusion_strength);
    spot.emission += surface.emission * texel(surface.maps[4], emission_map, emission_sampler, point.uvs).rgb;
    let side = select(-1.0, 1.0, is_front);
    spot.normal *= side;
    spot.face_normal *= side;
    if HAS_MATERIAL {
        spot = custom_surface(material_input(point.slot, point.own_position, spot.normal, point.uvs.xy), spot);
    } else if surface.is_unlit != 0u {
        return saturate(color);
    }
    return shade(spot, point.clip.xy);
}

struct SimplePoint {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec3f,
    @location(3) uv: vec2f,
    @location(4) @interpolate(flat) material: u32,
}

fn simple_point(source: Vertex) -> SimplePoint {
    let point = mesh_point(source);
    let color = point.color.rgb * surface.color.rgb;
    return SimplePoint(point.clip, point.position, point.normal, color, mapped(surface.maps[0], point.uvs), point.material);
}

fn simple_color(point: SimplePoint, pixel: vec2f) -> vec4f {
    if surface.is_unlit != 0u {
        return opaque(saturate(point.color));
    }
    var spot = with_finish(plain_spot(point.position, normalize(point.normal), point.color, point.material), vec4(1.0));
    spot.emission += surface.emission;
    return opaque(shade(spot, pixel));
}

@vertex
fn simple_vertex(source: Vertex) -> SimplePoint {
    return simple_point(source);
}

@fragment
fn simple_mesh(given: SimplePoint, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var point = given;
    if surface.maps[0].is_present != 0u {
        point.color *= textureSample(color_map, color_sampler, point.uv).rgb;
    }
    point.normal *= select(-1.0, 1.0, is_front);
    return simple_color(point, point.clip.xy);
}

struct LitPoint {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
}

@vertex
fn lit_vertex(source: Vertex) -> LitPoint {
    let point = simple_point(source);
    let across = saturate(point.clip.xy / point.clip.w * vec2(0.5, -0.5) + 0.5);
    return LitPoint(point.clip, simple_color(point, lighting.rect.xy + across * lighting.rect.zw));
}

@fragment
fn lit_mesh(point: LitPoint) -> @location(0) vec4f {
    return point.color;
}

fn cube_color(corner: Corner) -> vec3f {
    let spot = plain_spot(corner.position, corner.normal, corner.color.rgb, corner.material);
    return shade(spot, corner.clip.xy);
}

// See-through surfaces are summed in any order, with the nearer counting for more.
struct Layer {
    @location(0) weighted: vec4f,
    @location(1) cover: vec4f,
}

fn layer(color: vec3f, alpha: f32, position: vec3f) -> Layer {
    let weight = alpha * clamp(2000.0 / dot(position, position), 0.02, 100.0);
    return Layer(vec4(color, 1.0) * weight, vec4(alpha));
}

@fragment
fn solid_cube(corner: Corner) -> @location(0) vec4f {
    return opaque(cube_color(corner));
}

@fragment
fn see_through_cube(corner: Corner) -> Layer {
    return layer(cube_color(corner), corner.color.a, corner.position);
}

@fragment
fn solid_mesh(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return opaque(mesh_color(point, base_color(point).rgb, is_front));
}

@fragment
fn masked_mesh(point: Point, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(point);
    let color = mesh_color(point, base.rgb, is_front);
    if base.a < surface.cutoff {
        discard;
    }
    return opaque(color);
}

@fragment
fn see_through_mesh(point: Point, @builtin(front_facing) is_front: bool) -> Layer {
    let base = base_color(point);
    let own = select(f32(base.a >= surface.cutoff), saturate(base.a), surface.is_blended != 0u);
    return layer(mesh_color(point, base.rgb, is_front), own * point.opacity, point.position);
}

@fragment
fn masked_shadow(point: Point) {
    if base_color(point).a < surface.cutoff {
        discard;
    }
}
