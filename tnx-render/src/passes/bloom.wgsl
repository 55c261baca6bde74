// Spreads the light above white: down a chain of ever smaller textures, and up again.

@group(0) @binding(0) var source: texture_2d<f32>;
// The picture, whose alpha is 1 over 1 plus the times its colour that tone mapping has taken away.
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smooth_sampler: sampler;
@group(0) @binding(3) var<uniform> strength: vec4f;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(vec2(index & 1u, index >> 1u)) * 2.0;
    return Corner(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

// The mean of four reads around a point, each of four texels.
fn blurred(uv: vec2f, texels: f32) -> vec4f {
    var sum = vec4(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let offset = (vec2f(vec2(tap & 1u, tap >> 1u)) * 2.0 - 1.0) * texels;
        sum += textureSampleLevel(source, smooth_sampler, uv + offset / vec2f(textureDimensions(source)), 0.0);
    }
    return sum / 4.0;
}

@fragment
fn extract(corner: Corner) -> @location(0) vec4f {
    var sum = vec3(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let at = min(vec2u(corner.clip.xy) * 2u + vec2(tap & 1u, tap >> 1u), textureDimensions(picture) - 1u);
        let texel = textureLoad(picture, at, 0);
        sum += texel.rgb * (1.0 / max(texel.a, 1.0 / 32.0) - 1.0);
    }
    return vec4(sum / 4.0, 1.0);
}

@fragment
fn down(corner: Corner) -> @location(0) vec4f {
    return blurred(corner.uv, 1.0);
}

@fragment
fn up(corner: Corner) -> @location(0) vec4f {
    return blurred(corner.uv, 0.6);
}

@fragment
fn mixed(corner: Corner) -> @location(0) vec4f {
    let halo = textureSampleLevel(source, smooth_sampler, corner.uv, 0.0).rgb * strength.x;
    let color = textureLoad(picture, vec2u(corner.clip.xy), 0).rgb;
    return vec4(color + (1.0 - color) * (1.0 - exp(-halo)), 1.0);
}
