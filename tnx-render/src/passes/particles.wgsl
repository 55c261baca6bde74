// Each particle is one triangle that faces the camera. Where it is follows from its burst, its number and the time.

struct Burst {
    // From the eye.
    position: vec3f,
    radius: f32,
    velocity: vec3f,
    scatter: f32,
    gravity: vec3f,
    drag: f32,
    // Linear, at the start of a life and at the end.
    colors: array<vec4f, 2>,
    size: vec2f,
    duration: f32,
    life: f32,
    // Seconds since it began.
    age: f32,
    glow: f32,
    seed: u32,
    count: u32,
    // The number of its first instance.
    first: u32,
}

@group(0) @binding(1) var<storage, read> bursts: array<Burst>;

const PER_INSTANCE = 32u;

var<private> state: u32;

// From 0 to 1.
fn random() -> f32 {
    state = state * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return f32((word ^ (word >> 22u)) >> 8u) / 16777216.0;
}

fn in_ball() -> vec3f {
    let rise = 2.0 * random() - 1.0;
    let turn = 6.2831853 * random();
    return vec3(sqrt(1.0 - rise * rise) * vec2(cos(turn), sin(turn)), rise) * pow(random() + 1e-6, 1.0 / 3.0);
}

struct Corner {
    @builtin(position) clip: vec4f,
    // A particle ends where this is 1 long.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    var low = 0u;
    for (var high = arrayLength(&bursts); high - low > 1u;) {
        let middle = (low + high) / 2u;
        if bursts[middle].first <= instance {
            low = middle;
        } else {
            high = middle;
        }
    }
    let burst = bursts[low];
    let number = (instance - burst.first) * PER_INSTANCE + index / 3u;
    state = burst.seed * 2654435769u;
    state = u32(random() * 16777216.0) * 256u + number * 2246822519u;
    let age = burst.age - burst.duration * f32(number) / f32(burst.count);
    let share = age / (burst.life * (1.0 - random() / 2.0));
    if number >= burst.count || age < 0.0 || !(share < 1.0) {
        return Corner(vec4(2.0, 2.0, 2.0, 1.0), vec2(0.0), vec4(0.0));
    }
    // How far a speed of 1 and an acceleration of 1 have carried it.
    var carried = vec2(age, age * age / 2.0);
    if burst.drag * age > 0.01 {
        carried.x = (1.0 - exp(-burst.drag * age)) / burst.drag;
        carried.y = (age - carried.x) / burst.drag;
    }
    let start = burst.position + in_ball() * burst.radius;
    let centre = start + (burst.velocity + in_ball() * burst.scatter) * carried.x + burst.gravity * carried.y;

    // One that is smaller than a pixel would flicker, so it is drawn wider and fainter.
    let size = max(mix(burst.size.x, burst.size.y, share), 0.0);
    let drawn = max(size, 1.5 * (view.pixel.x + view.pixel.y * length(centre)));
    let color = mix(burst.colors[0], burst.colors[1], share);
    let alpha = color.a * (size * size) / (drawn * drawn);
    let offset = array(vec2(0.0, 2.0), vec2(-1.7320508, -1.0), vec2(1.7320508, -1.0))[index % 3u];
    let position = centre + (normalize(view.right.xyz) * offset.x + normalize(view.up.xyz) * offset.y) * drawn / 2.0;
    let light = select(vec4(color.rgb, 1.0), vec4(color.rgb * burst.glow, 0.0), burst.glow > 0.0);
    return Corner(view.clip_from_eye * vec4(position, 1.0), offset, light * alpha);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return corner.color * saturate(1.0 - dot(corner.offset, corner.offset));
}
