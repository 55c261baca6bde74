// Ripples that drift down the river, and mirror the sky.
fn custom_surface(input: MaterialInput, given: Spot) -> Spot {
    let metres = input.position.xz * vec2(512.0, 60.0);
    let slope = sin(metres * vec2(0.9, 1.7) + 1.5 * sin(metres.yx * 0.37) + input.time * vec2(2.0, 0.7));
    var spot = given;
    spot.normal = normalize(vec3(slope.x, 14.0, slope.y));
    spot.roughness = 0.2;
    return spot;
}
