//! The UI and the inspector, worked as a player does: by finding words on the screen and clicking.

mod inspector;
#[cfg(feature = "net")]
mod menu;
mod ui;

use std::sync::{Arc, Mutex};

use super::{Presentation, PresentationHooks, Presenter, RunFlags};
use crate::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect};
use crate::prelude::*;
use crate::ui::host::{UiChannels, UiEvent};

#[component(tier = Temporal)]
#[derive(Default)]
struct Tally {
    coins: u32,
    age: u32,
}

#[entity]
#[derive(Default)]
struct Chest {
    transform: Transform,
    look: Look,
    tally: Tally,
}

#[entity]
impl Chest {
    fn pre_physics(&mut self, _: &Tick) {
        self.tally.age += 1;
    }
}

#[input]
struct Orders {
    open: Button,
}

/// A game of 1280 by 720 pixels, with this test as its window.
struct Rig {
    world: World,
    cameras: Vec<Camera>,
    scale: f32,
    presenter: Presenter,
    shown: Presentation,
    window: UiChannels,
    shapes: Arc<Mutex<Vec<egui::Shape>>>,
}

impl Rig {
    fn new(ui: impl FnMut(&mut Ui<'_>) + Send + 'static) -> Self {
        let shapes = Arc::<Mutex<Vec<egui::Shape>>>::default();
        let seen = Arc::clone(&shapes);
        let watch = move |ui: &mut Ui<'_>| *seen.lock().unwrap() = painted(ui.egui().ctx());
        let hooks = PresentationHooks {
            ui: vec![Box::new(ui), Box::new(watch)],
            ..PresentationHooks::default()
        };
        let mut presenter = Presenter::new(hooks, &RunFlags::default(), true).unwrap();
        let mut world = World::builder().capacity(64).build().unwrap();
        world.declare_input::<Orders>(1).unwrap();
        Self {
            world,
            cameras: vec![Camera::looking_at(Vec3::Z * 10, Vec3::ZERO)],
            scale: 1.0,
            window: presenter.screen.as_mut().unwrap().host.connect(),
            presenter,
            shown: Presentation::new("game"),
            shapes,
        }
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        let mut input = egui::RawInput {
            events: events.into_iter().collect(),
            ..Default::default()
        };
        let window = input.viewports.entry(egui::ViewportId::ROOT).or_default();
        window.native_pixels_per_point = Some(self.scale);
        self.window.events.send(UiEvent::Events(input)).unwrap();
        self.window.feedback.try_iter().for_each(drop);
        self.world.scalar_update();
        for camera in &self.cameras {
            self.world.show(*camera).unwrap();
        }
        (self.presenter.frame(&mut self.world, &mut self.shown)).unwrap();
    }

    /// egui measures a new panel in one frame, and shows it in the next.
    fn settle(&mut self) {
        (0..2).for_each(|_| self.frame([]));
    }

    /// Lets this many ticks' worth of time pass, as the Brain does.
    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            if !self.presenter.holds_tick() {
                self.world.step();
            }
        }
        self.settle();
    }

    /// Where these words stand on the screen. A shadow under them counts too.
    fn places(&self, words: &str) -> Vec<Rect> {
        let shapes = self.shapes.lock().unwrap();
        let places = shapes.iter().filter_map(|shape| match shape {
            egui::Shape::Text(text) if text.galley.text() == words => {
                Some(text.galley.rect.translate(text.pos.to_vec2()))
            }
            _ => None,
        });
        places.collect()
    }

    #[track_caller]
    fn place(&self, words: &str) -> Rect {
        let found = self.places(words).pop();
        found.unwrap_or_else(|| panic!("{words:?} is not on the screen"))
    }

    #[track_caller]
    fn click(&mut self, words: &str) {
        self.click_at(self.place(words).center());
    }

    fn click_at(&mut self, pos: Pos2) {
        self.frame([Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.frame([Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            }]);
        }
        self.settle();
    }

    fn tap(&mut self, key: Key) {
        self.frame([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        }));
        self.settle();
    }

    fn enter(&mut self, text: &str) {
        self.frame([Event::Text(text.to_owned())]);
        self.tap(Key::Enter);
    }
}

fn painted(context: &egui::Context) -> Vec<egui::Shape> {
    let mut layers: Vec<_> = context.memory(|memory| memory.layer_ids().collect());
    if !layers.contains(&egui::LayerId::background()) {
        layers.push(egui::LayerId::background());
    }
    context.graphics(|graphics| {
        let lists = layers.iter().filter_map(|layer| graphics.get(*layer));
        let entries = lists.flat_map(|list| list.all_entries());
        entries.map(|entry| entry.shape.clone()).collect()
    })
}
