//! Spot lights, lamps' shadows, bloom, particles, and a game's own materials.

use tnx::prelude::*;
use tnx::{Bloom, MaterialParams, Particles, Shadows, Spot};

use crate::stage::{GREEN, Patch, RED};
use crate::studio::{Studio, assert_close, light_at, prop, rgb_at, v, wall};

#[entity]
#[derive(Default)]
struct Torch {
    transform: Transform,
    light: PointLight,
    spot: Spot,
    shadows: Shadows,
}

#[entity]
#[derive(Default)]
struct Lantern {
    transform: Transform,
    look: Look,
    light: PointLight,
    shadows: Shadows,
}

#[entity]
#[derive(Default)]
struct Haze {
    bloom: Bloom,
}

#[entity]
#[derive(Default)]
struct Flag {
    transform: Transform,
    look: Look,
    params: MaterialParams,
}

#[event]
struct Struck(Vec3);

const LIGHT: PointLight = PointLight {
    color: Color::WHITE,
    brightness: fx!(18),
    range: fx!(200),
};

#[test]
fn a_spot_lights_its_cone_and_it_and_a_point_light_cast_shadows() {
    let mut studio = Studio::new();
    studio.add(wall());
    let transform = Transform::at(v(0., 0., 6.));
    let torch = studio
        .world
        .spawn(Torch {
            transform,
            light: LIGHT,
            ..Torch::default()
        })
        .unwrap();
    let open = studio.picture();
    assert_close(light_at(&open, 0.0, 0.0), 0.5, 0.03);
    assert!(light_at(&open, 2.0, 0.0) > 0.3 && light_at(&open, 3.8, 0.0) == 0.0);
    let post = |x: f32, y: f32| prop(Mesh::Cube, v(x, y, 4.5), v(0.2, 0.2, 0.2), 0xffffff);
    let shaded = studio.picture_of([post(0.5, 0.)]);
    assert!(light_at(&shaded, 2.0, 0.0) < 0.01);
    assert_eq!(light_at(&shaded, -2.0, 0.0), light_at(&open, -2.0, 0.0));

    studio.world.despawn(torch).unwrap();
    // The mesh that holds it does not hide it.
    let mut lantern = Lantern {
        transform,
        light: LIGHT,
        ..Lantern::default()
    };
    (lantern.look.mesh, lantern.look.scale) = (Mesh::Sphere, v(0.3, 0.3, 0.3));
    studio.world.spawn(lantern).unwrap();
    let spots = [(7., 0.), (-7., 0.), (0., 7.), (0., -7.), (3., 3.)];
    let shaded = studio.picture_of(spots.map(|(x, y)| post(x / 4., y / 4.)));
    let open = studio.picture();
    for (x, y) in spots.map(|(x, y)| (f64::from(x), f64::from(y))) {
        let unshaded = 18.0 * 6.0 / (x * x + y * y + 36.0).powf(1.5);
        assert_close(light_at(&open, x, y), unshaded, 0.02);
        assert!(light_at(&shaded, x, y) < 0.01, "{x} {y}");
    }
}

#[test]
fn bloom_spreads_only_what_is_brighter_than_white() {
    let mut studio = Studio::new();
    let glowing = |glow| {
        let mut cube = prop(Mesh::Cube, Vec3::ZERO, v(2., 2., 2.), 0x00ff00);
        cube.material.glow = glow;
        [cube]
    };
    let [dim, bright] = [fx!(0.5), fx!(10)].map(|glow| studio.picture_of(glowing(glow)));
    studio.world.spawn(Haze::default()).unwrap();
    assert!(studio.picture_of(glowing(fx!(0.5))) == dim);
    let bloomed = studio.picture_of(glowing(fx!(10)));
    let [near, far] = [1.6, 3.0].map(|x| light_at(&bloomed, x, 0.0));
    assert!(
        light_at(&bright, 1.6, 0.0) == 0.0 && near > 0.1 && (0.002..near / 2.0).contains(&far),
        "{near} {far}"
    );
    assert!(bloomed.pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn particles_fly_from_an_event_until_they_end_or_it_is_undone() {
    let mut studio = Studio::new();
    let frame = |studio: &mut Studio, ticks: u32| {
        (0..ticks).for_each(|_| studio.world.step());
        studio.world.scalar_update();
        let burst = |Struck(position)| Particles {
            count: 2000,
            velocity: v(8., 0., 0.),
            gravity: v(0., -32., 0.),
            scatter: fx!(4),
            size: [fx!(0.5); 2],
            color: [Color::hex(0xff0000); 2],
            ..Particles::at(position)
        };
        studio.world.burst_on(burst).unwrap();
        Patch::of(&studio.picture(), RED)
    };
    frame(&mut studio, 1);
    studio.world.emit(Struck(v(-3., 2., 0.)));
    frame(&mut studio, 1).assert_at(-3.0, 2.0);
    let flown = frame(&mut studio, 126);
    flown.assert_at(-1.0, 1.0);
    assert!((11..17).contains(&flown.size[0]), "{flown:?}");
    let cover = prop(Mesh::Cube, v(0., 0., 4.), v(9., 9., 1.), 0);
    assert_eq!(Patch::of(&studio.picture_of([cover]), RED).pixels, 0);
    assert_eq!(frame(&mut studio, 400).pixels, 0);

    let tick = studio.world.tick();
    studio.world.step();
    studio.world.spawn(Striker::default()).unwrap();
    assert!(frame(&mut studio, 1).pixels > 0);
    studio.world.rollback_to(tick).unwrap();
    assert_eq!(frame(&mut studio, 8).pixels, 0);
    let error = studio.world.burst(Particles {
        count: u32::MAX,
        ..Particles::default()
    });
    assert!(error.unwrap_err().to_string().contains("count"));
}

#[entity]
#[derive(Default)]
struct Striker {
    transform: Transform,
}

#[entity]
impl Striker {
    fn pre_physics(&mut self, tick: &Tick) {
        tick.emit(Struck(self.transform.position));
    }
}

const WAVING: &str = "\u{feff}// It is moved, and painted, by its parameters.\r
fn custom_vertex(input: MaterialInput) -> vec3f {\r
    return input.position + vec3(input.params[7], 0.0, 0.0);\r
}\r
fn custom_surface(input: MaterialInput, given: Spot) -> Spot {\r
    var spot = given;\r
    spot.color = vec3(0.0, input.params[0], 0.0);\r
    spot.roughness = 1.0;\r
    return spot;\r
}";

#[test]
fn a_material_reads_its_parameters_and_has_light_and_shadows() {
    let mut studio = Studio::new();
    studio.write("waving.wgsl", WAVING.as_bytes());
    let mut flag = Flag::default();
    flag.look.mesh = Mesh::model("Cube?material=waving.wgsl");
    (flag.look.scale, flag.transform.position) = (v(2., 2., 0.01), v(0., 0., 0.));
    (flag.params.0[0], flag.params.0[7]) = (fx!(0.5), fx!(2));
    let flag = studio.world.spawn(flag).unwrap();
    studio.sun_from(v(0., 0., 1.));
    let picture = studio.picture();
    assert!(
        studio.models.errors().is_empty(),
        "{:?}",
        studio.models.errors()
    );
    Patch::of(&picture, GREEN).assert_at(4.0, 0.0);
    assert_close(light_at(&picture, 4.0, 0.0), 0.25, 0.02);

    studio
        .world
        .update(flag, |flag| {
            (flag.params.0[7], flag.transform.position.z) = (fx!(1), fx!(4))
        })
        .unwrap();
    studio.sun_from(v(1., 0., 1.));
    let picture = studio.picture_of([wall()]);
    assert!(light_at(&picture, -2.0, 0.0) < 0.02 && light_at(&picture, -4.0, 0.0) > 0.2);
}

#[test]
fn a_broken_material_names_its_line_shows_as_checks_and_reloads() {
    let mut studio = Studio::new();
    let mesh = Mesh::model("Cube?material=own.wgsl");
    studio.add(prop(mesh, Vec3::ZERO, v(8., 8., 0.01), 0xffffff));
    let surface = |body: &str| {
        format!("\nfn custom_surface(input: MaterialInput, spot: Spot) -> Spot {{\n{body}\n}}")
    };
    let glowing = surface("var own = spot; own.emission.g = 0.5; return own;");
    for (text, cause) in [
        (None, "own.wgsl"),
        (Some(surface("return spott;")), "own.wgsl:3"),
        (Some(surface("return 1.0;")), "own.wgsl:3"),
        (Some("fn surface_color() {}".to_owned()), "neither"),
        (
            Some(format!(
                "@group(3) @binding(0) var<uniform> own: f32;{glowing}"
            )),
            "own.wgsl:1: a material can bind",
        ),
        (
            Some(
                "fn custom_vertex(input: MaterialInput) -> vec3f { return lighting.sun; }"
                    .to_owned(),
            ),
            "the lights",
        ),
    ] {
        text.inspect(|text| studio.write("own.wgsl", text.as_bytes()));
        let models = studio.models.clone();
        studio.wait_for(cause, |picture| {
            let checks = [rgb_at(picture, 1.0, 1.0), rgb_at(picture, -1.0, 1.0)];
            checks
                .iter()
                .any(|[red, green, _]| *red > 200 && *green < 20)
                && models
                    .errors()
                    .iter()
                    .any(|error| error.to_string().contains(cause))
        });
    }
    studio.write("own.wgsl", glowing.as_bytes());
    studio.wait_for("the mended one", |picture| {
        light_at(picture, 1.0, 1.0) > 0.45
    });
}
