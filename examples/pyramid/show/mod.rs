//! The pointer, the HUD and the sound.

use std::f32::consts::TAU;

use crate::game::Controls;
use crate::game::gunners::{self, Fired};
use crate::game::rules::Score;
use crate::game::stack::{self, Gong, RAISED};
use tnx::prelude::*;

/// The first player on this machine aims at the body under the pointer.
pub fn aim_at_pointer(frame: &Frame<'_>, player: u32, controls: &mut Controls) {
    let world = frame.world();
    let has_mouse = world.local_souls().next().map(Soul::player) == Some(player);
    if let Some((gunner, _)) = gunners::of(world, player).filter(|_| has_mouse)
        && let Some((eye, way)) = frame.cursor_ray()
    {
        let far = eye + way * 200;
        let impact = world.cast_ray(eye, far, Filter::SOLID.without(gunner));
        controls.target = Some(impact.map_or(far, |impact| impact.point));
    }
}

pub fn hud(ui: &mut Ui) {
    let world = ui.world();
    let score = Score::of(ui.world());
    let down = RAISED.saturating_sub(stack::raised(world).count());
    ui.panel(Anchor::TopLeft, |ui| {
        ui.heading(format!("{down} of {RAISED} down"));
        ui.bar(down as f32 / RAISED as f32, Color::hex(0xf4a261));
        ui.label(format!("Shots: {}", score.shots));
        if let Some(best) = score.best {
            ui.label(format!("Best: {best}"));
        }
    });
    ui.panel(Anchor::TopRight, |ui| {
        let stats = world.physics_stats();
        ui.label(format!("{} of {} bodies awake", stats.awake, stats.bodies));
        if let Some(net) = ui.net() {
            ui.label(format!("{} ms", net.ping.as_millis()));
        }
    });
    if score.pause.is_running() {
        ui.hud(Anchor::Top, |ui| {
            ui.heading(format!("Flattened in {} shots", score.shots));
        });
    }
    ui.hud(Anchor::Bottom, |ui| {
        let keys = "WASD walks   Mouse aims and fires   Space jumps   R rebuilds";
        ui.label(Text::new(keys).size(14.0));
    });
    for soul in world.souls().iter().filter(|_| world.souls().len() > 1) {
        if let Some(drawn) = soul.body().and_then(|body| world.drawn_transform(body)) {
            ui.label_at(drawn.position + Vec3::Y * fx!(1.6), soul.name());
        }
    }
}

/// A sound of partials, each a frequency and a level, that dies away within `seconds`.
fn struck(seconds: f32, partials: &[(f32, f32)]) -> Sound {
    Sound::synth(seconds, |t| {
        let waves = partials.iter();
        let sum: f32 = waves.map(|(hz, level)| (TAU * hz * t).sin() * level).sum();
        sum * (1.0 - t / seconds).powi(4)
    })
}

/// Makes the sounds, and gives the closure that plays them in each frame.
pub fn sounds() -> impl FnMut(&mut Audio) + Send {
    let shot = Sound::synth(0.25, |t| {
        (TAU * (170.0 * t - 260.0 * t * t)).sin() * 0.5 * (1.0 - t / 0.25).powi(2)
    });
    let knock = struck(0.2, &[(118.0, 0.2), (233.0, 0.12), (407.0, 0.06)]);
    let gong = struck(3.0, &[(196.0, 0.3), (311.0, 0.2), (529.0, 0.1)]);
    move |audio| {
        audio.on(|Fired(place)| shot.at(place).range(20.0));
        audio.on(|contact: ContactBegan| {
            let is_gong = [contact.entity, contact.other].map(|own| own.typed::<Gong>().is_some());
            let sound = if is_gong.contains(&true) {
                &gong
            } else {
                &knock
            };
            let force = (contact.speed.to_num::<f32>() / 16.0).min(1.0);
            (force > 0.12).then(|| sound.at(contact.point).range(20.0).volume(force))
        });
    }
}
