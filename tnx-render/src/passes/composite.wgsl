// Lays the weighted mean of the see-through surfaces over the picture.

@group(0) @binding(0) var weighted: texture_2d<f32>;
// The share of the picture that no surface covers.
@group(0) @binding(1) var uncovered: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    // Hundreds of layers can overflow a half float.
    let sum = min(textureLoad(weighted, vec2u(pixel.xy), 0), vec4(65504.0));
    return vec4(sum.rgb / max(sum.a, 1e-6), 1.0 - textureLoad(uncovered, vec2u(pixel.xy), 0).r);
}
