// How light meets a surface: the sun with its shadows, lamps, and the sky. All colours are linear,
// and the target's sRGB view encodes them. Tone mapping comes before samples are averaged, which
// keeps bright edges smooth.

struct Lamp {
    position: vec3f,
    range: f32,
    light: vec3f,
    // Its first layer of `lamp_shadows`, plus 1: negative if it has one, positive if it has six, and 0 with none.
    shadow: f32,
    cone: vec4f,
}

const TILES = 16u;

struct Lighting {
    to_sun: vec3f,
    cascades: u32,
    sun: vec3f,
    shadow_range: f32,
    zenith: vec3f,
    // Halvings of clarity in each metre.
    haze: f32,
    horizon: vec3f,
    exposure: f32,
    ground: vec3f,
    has_lamps: u32,
    ambient: vec3f,
    // The side of a shadow texel, as a share of its map.
    shadow_step: f32,
    // The view's left, top, width and height, in pixels.
    rect: vec4f,
    // For each cascade, the side of a texel in metres.
    shadow_texels: vec4f,
    // The depth in the view at which it ends.
    shadow_ends: vec4f,
    shadow_from_eye: array<mat4x4f, 4>,
    // The strength of the bloom.
    bloom: vec4f,
    shadow_from_lamp: array<mat4x4f, 16>,
    lamps: array<Lamp, 128>,
    // For each tile of the view, a bit for each lamp that reaches it.
    tiles: array<vec4u, TILES * TILES>,
}

@group(2) @binding(0) var<uniform> lighting: Lighting;
@group(2) @binding(1) var shadow_map: texture_depth_2d_array;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;
@group(2) @binding(3) var lamp_shadows: texture_depth_2d_array;

// A point of a surface, with its textures read.
struct Spot {
    position: vec3f,
    // That of the triangles, and that after the normal texture.
    face_normal: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    emission: vec3f,
}

fn sky_color(rise: f32) -> vec3f {
    // Haze gathers at the horizon, and thins faster below it, to set off what is drawn there.
    let depth = rise * select(7.0, 4.0, rise > 0.0);
    let far = select(lighting.ground, lighting.zenith, rise > 0.0);
    return mix(far, lighting.horizon, 1.0 / (1.0 + depth * depth));
}

fn ambient_light(rise: f32) -> vec3f {
    return lighting.ambient * (2.0 + rise) / 3.0;
}

// How far the last tone-mapped light was above white.
var<private> excess: f32;

// With bloom, alpha holds what tone mapping has taken away.
fn opaque(color: vec3f) -> vec4f {
    return vec4(color, select(1.0, 1.0 / (1.0 + min(excess, 30.0)), lighting.bloom.x > 0.0));
}

// Leaves colours below the knee as they are, eases the rest toward 1, and whitens the brightest.
fn tone_map(light: vec3f) -> vec3f {
    const KNEE = 0.7;
    let color = min(light * lighting.exposure, vec3(1e4));
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let over = peak - KNEE;
    excess = max(peak - 1.0, 0.0);
    let eased = KNEE + (1.0 - KNEE) * over / (over + 1.0 - KNEE);
    return mix(vec3(eased), color * (eased / peak), 1.0 / (1.0 + 0.1 * (peak - eased)));
}

// The lit share of the four texels around a point of a shadow map's clip space.
fn filtered(map: texture_depth_2d_array, layer: u32, at: vec3f, texel: f32) -> f32 {
    var lit = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let near = at.xy * vec2(0.5, -0.5) + 0.5 + (vec2f(vec2(tap & 1u, tap >> 1u)) - 0.5) * texel;
        lit += textureSampleCompareLevel(map, shadow_sampler, near, layer, at.z);
    }
    return lit / 4.0;
}

// The share of the sun that reaches a point.
fn sunshine(position: vec3f, normal: vec3f) -> f32 {
    let depth = dot(position, view.forward.xyz);
    let cascade = dot(vec4u(lighting.shadow_ends < vec4(depth)), vec4(1u));
    if cascade >= lighting.cascades {
        return 1.0;
    }
    // Stepping off the surface keeps it from shading itself.
    let step = (normal * 1.2 + lighting.to_sun * 0.6) * lighting.shadow_texels[cascade];
    let at = (lighting.shadow_from_eye[cascade] * vec4(position + step, 1.0)).xyz;
    let lit = filtered(shadow_map, cascade, at, lighting.shadow_step);
    return mix(lit, 1.0, smoothstep(0.85, 1.0, depth / lighting.shadow_range));
}

fn head_on_reflectance(spot: Spot) -> vec3f {
    return mix(vec3(0.04), spot.color, spot.metallic);
}

fn grazing(cosine: f32) -> f32 {
    let rest = 1.0 - saturate(cosine);
    return rest * rest * rest * rest * rest;
}

// What the eye gets from a light of brightness 1: Lambert's diffuse term, and a GGX highlight.
fn reflected(spot: Spot, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let between = to_eye + to_light;
    let half = between * inverseSqrt(max(dot(between, between), 1e-8));
    let n_l = saturate(dot(spot.normal, to_light));
    let n_v = max(dot(spot.normal, to_eye), 1e-3);
    let n_h = saturate(dot(spot.normal, half));
    let width = max(spot.roughness * spot.roughness, 0.004);
    let peak = width / (n_h * n_h * (width * width - 1.0) + 1.0);
    let unhidden = 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, width);
    let mirrored = mix(head_on_reflectance(spot), vec3(1.0), grazing(dot(half, to_eye)));
    return (spot.color * (1.0 - spot.metallic) + mirrored * peak * peak * unhidden) * n_l;
}

// The share of a lamp that reaches a point.
fn lampshine(lamp: Lamp, spot: Spot, fade: f32) -> f32 {
    if lamp.shadow == 0.0 || fade == 0.0 {
        return 1.0;
    }
    let texel = 1.0 / f32(textureDimensions(lamp_shadows).x);
    var way = spot.position - lamp.position;
    way += (spot.face_normal * length(way) * 4.0 - way * 2.0) * texel;
    var layer = u32(abs(lamp.shadow)) - 1u;
    if lamp.shadow > 0.0 {
        let size = abs(way);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        layer += 2u * axis + u32(way[axis] < 0.0);
    }
    let clip = lighting.shadow_from_lamp[layer] * vec4(way, 1.0);
    return filtered(lamp_shadows, layer, clip.xyz / clip.w, texel);
}

fn lamplight(spot: Spot, to_eye: vec3f, pixel: vec2f) -> vec3f {
    let across = (pixel - lighting.rect.xy) / lighting.rect.zw;
    let tile = min(vec2u(across * f32(TILES)), vec2(TILES - 1u));
    let reaching = lighting.tiles[tile.y * TILES + tile.x];
    var sum = vec3(0.0);
    for (var word = 0u; word < 4u; word++) {
        for (var left = reaching[word]; left != 0u; left &= left - 1u) {
            let lamp = lighting.lamps[word * 32u + firstTrailingBit(left)];
            let way = lamp.position - spot.position;
            let squared = max(dot(way, way), 0.01);
            let reach = squared / (lamp.range * lamp.range);
            let to_lamp = way * inverseSqrt(squared);
            let fade = saturate(1.0 - reach * reach) * saturate(dot(lamp.cone, vec4(-to_lamp, 1.0)));
            let light = lamp.light * (fade * fade / squared);
            sum += light * reflected(spot, to_eye, to_lamp) * lampshine(lamp, spot, fade);
        }
    }
    return sum;
}

fn shade(spot: Spot, pixel: vec2f) -> vec3f {
    let to_eye = -select(normalize(spot.position), view.forward.xyz, view.is_parallel != 0u);

    // A rough surface mirrors the sky so blurred that it is the ambient light.
    let rise = reflect(-to_eye, spot.normal).y;
    let surroundings = mix(sky_color(rise), ambient_light(rise), spot.roughness);
    let gloss = 1.0 - spot.roughness;
    let sheen = gloss * gloss * grazing(dot(spot.normal, to_eye));
    let scattered = spot.color * (1.0 - spot.metallic) * ambient_light(spot.normal.y);
    let mirrored = mix(head_on_reflectance(spot), vec3(1.0), sheen) * surroundings;
    var light = (scattered + mirrored) * spot.occlusion + spot.emission;

    if dot(spot.normal, lighting.to_sun) > 0.0 {
        let sun = lighting.sun * sunshine(spot.position, spot.face_normal);
        light += sun * reflected(spot, to_eye, lighting.to_sun);
    }
    if lighting.has_lamps != 0u {
        light += lamplight(spot, to_eye, pixel);
    }
    let clarity = exp2(-length(spot.position) * lighting.haze);
    return tone_map(mix(sky_color(-to_eye.y), light, clarity));
}

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

// One triangle over the whole view, infinitely far away.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Ray {
    let at = vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Ray(vec4(at, 0.0, 1.0), (view.forward + at.x * view.right + at.y * view.up).xyz);
}

@fragment
fn sky_fragment(ray: Ray) -> @location(0) vec4f {
    let direction = normalize(ray.direction);
    let apart = direction - lighting.to_sun;
    let nearness = 1.0 / (1.0 + 9000.0 * dot(apart, apart));
    let glare = lighting.sun * (12.0 * nearness * nearness + 0.6 * nearness);
    return opaque(tone_map(sky_color(direction.y) + glare));
}
