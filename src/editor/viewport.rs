//! The pointer and the keys over the scene. Events are taken one by one, so that a slow frame loses no drag.

use std::sync::Arc;

use tnx_core::{Look, Transform, World};
use tnx_editor::glam::{DQuat, DVec3};
use tnx_editor::{Change, Gesture, Pose};
use tnx_render::ui::egui::{
    self, Color32, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect,
};

use super::brush::{Brush, Stroke};
use super::commands::{Command, KEYS};
use super::desk::Desk;
use super::handles::{Handle, Handles, Tool};
use super::overlays::markers;

/// How many points the pointer may stray and still click, or be from a marker.
const CLICK: f32 = 6.0;

enum Drag {
    Look,
    Orbit,
    Pan,
    /// With whether it adds to the selection.
    Box(bool),
    Handle(Handle, Arc<Gesture>, Change),
    /// With the place of its last dab.
    Paint(Box<Stroke>, Option<DVec3>),
}

#[derive(Default)]
pub(super) struct Viewport {
    pub brush: Brush,
    pointer: Pos2,
    /// With its button, and where that was pressed.
    drag: Option<(Drag, PointerButton, Pos2)>,
    /// The ground under the pointer, as it was when that was last at this point.
    ground: Option<(Pos2, Option<DVec3>)>,
}

fn handles(desk: &Desk, gesture: &Gesture) -> Handles {
    Handles {
        tool: desk.tool,
        pivot: gesture.pivot,
        sight: desk.sight,
    }
}

impl Viewport {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn listen(
        &mut self,
        context: &egui::Context,
        desk: &mut Desk,
        world: &mut World,
        is_typing: bool,
    ) {
        // The panels are resized at their edges.
        let area = desk.sight.area.shrink(4.0);
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(to) => {
                    let way = to - std::mem::replace(&mut self.pointer, to);
                    match self.drag {
                        Some((Drag::Look, ..)) => desk.camera.look(way),
                        Some((Drag::Orbit, ..)) => desk.camera.orbit(way),
                        Some((Drag::Pan, ..)) => desk.camera.pan(way),
                        _ => {}
                    }
                }
                Event::PointerButton {
                    pos,
                    button,
                    pressed,
                    modifiers,
                } => {
                    self.pointer = pos;
                    if pressed && self.drag.is_none() && area.contains(pos) {
                        self.drag = self
                            .begin(desk, world, button, modifiers)
                            .map(|drag| (drag, button, pos));
                        self.follow(desk, world);
                    } else if !pressed && self.drag.as_ref().is_some_and(|drag| drag.1 == button) {
                        self.follow(desk, world);
                        self.end(desk, world);
                    }
                }
                Event::MouseWheel { unit, delta, .. } if area.contains(self.pointer) => {
                    desk.camera.zoom(
                        delta.y
                            / if unit == MouseWheelUnit::Point {
                                50.0
                            } else {
                                1.0
                            },
                    );
                }
                Event::Key {
                    key: Key::Escape,
                    pressed: true,
                    ..
                }
                | Event::WindowFocused(false)
                    if self.drag.is_some() =>
                {
                    if let Some((Drag::Handle(_, _, change), ..)) = &mut self.drag {
                        *change = Change::default();
                        self.end(desk, world);
                    }
                    self.drag = None;
                }
                Event::Key {
                    key,
                    pressed: true,
                    repeat,
                    modifiers,
                    ..
                } if self.drag.is_none() => {
                    let found = KEYS.iter().find(|(_, it)| {
                        it.logical_key == key && modifiers.matches_exact(it.modifiers)
                    });
                    let is_heard = |command: &Command| match command {
                        Command::Save | Command::Play => !repeat,
                        Command::Undo | Command::Redo => !is_typing,
                        _ => !is_typing && !repeat,
                    };
                    if let Some(command) = found.map(|it| it.0).filter(is_heard) {
                        desk.obey(command, world);
                    }
                }
                _ => {}
            }
        }
        self.follow(desk, world);
        if let Some((Drag::Look, ..)) = self.drag {
            desk.camera.fly(context.input(|input| {
                let axis = |[less, more]: [Key; 2]| {
                    f64::from(i8::from(input.key_down(more)) - i8::from(input.key_down(less)))
                };
                let way =
                    DVec3::from([[Key::A, Key::D], [Key::Q, Key::E], [Key::W, Key::S]].map(axis));
                way * f64::from(input.unstable_dt.min(0.25))
                    * if input.modifiers.shift { 4.0 } else { 1.0 }
            }));
        }
    }

    fn begin(
        &self,
        desk: &mut Desk,
        world: &World,
        button: PointerButton,
        modifiers: Modifiers,
    ) -> Option<Drag> {
        Some(match button {
            PointerButton::Secondary => Drag::Look,
            PointerButton::Middle => Drag::Pan,
            PointerButton::Primary if modifiers.alt => Drag::Orbit,
            PointerButton::Primary if desk.tool == Tool::Paint && !desk.selection().is_empty() => {
                desk.editor.group(true);
                Drag::Paint(
                    Box::new(self.brush.begin(desk, world, modifiers.shift)?),
                    None,
                )
            }
            PointerButton::Primary => {
                let adds = modifiers.shift || modifiers.command;
                let held = desk
                    .gesture(world)
                    .and_then(|it| Some((handles(desk, &it).at(self.pointer)?, it)));
                let held = held.filter(|_| !adds);
                held.map_or(Drag::Box(adds), |(handle, gesture)| {
                    Drag::Handle(handle, gesture, Change::default())
                })
            }
            _ => return None,
        })
    }

    fn ground(&mut self, desk: &Desk, world: &World) -> Option<DVec3> {
        self.ground.take_if(|(at, _)| *at != self.pointer);
        let find = || {
            (
                self.pointer,
                desk.sight.surface(world, &desk.models, self.pointer),
            )
        };
        self.ground.get_or_insert_with(find).1
    }

    /// Brings a handle or the brush to where the pointer is.
    fn follow(&mut self, desk: &mut Desk, world: &mut World) {
        let is_painting = matches!(self.drag, Some((Drag::Paint(..), ..)));
        let ground = is_painting.then(|| self.ground(desk, world)).flatten();
        match (&mut self.drag, ground) {
            (Some((Drag::Handle(handle, gesture, change), _, from)), _) => {
                // A click on a handle must not snap.
                let has_begun = *change != Change::default() || from.distance(self.pointer) > 2.0;
                let new = handles(desk, gesture).drag(*handle, [*from, self.pointer], desk.snap);
                if let Some(new) = new.filter(|new| has_begun && new != change) {
                    *change = new;
                    desk.editor.preview(world, gesture, new);
                }
            }
            (Some((Drag::Paint(stroke, last), ..)), Some(to)) if *last != Some(to) => {
                let from = last.replace(to).unwrap_or(to);
                let dabs = (from.distance(to) / self.brush.radius * 2.0)
                    .ceil()
                    .clamp(1.0, 16.0);
                let mut places = (1..=dabs as u32).map(|dab| from.lerp(to, f64::from(dab) / dabs));
                let painted = places.try_for_each(|at| self.brush.dab(stroke, desk, world, at));
                desk.check(painted);
            }
            _ => {}
        }
    }

    fn end(&mut self, desk: &mut Desk, world: &mut World) {
        match self.drag.take() {
            Some((Drag::Handle(_, gesture, change), ..)) => {
                let released = desk.editor.release(world, &gesture, change);
                desk.check(released);
            }
            Some((Drag::Box(adds), _, from)) if from.distance(self.pointer) < CLICK => {
                let mut markers = markers(desk, world).into_iter();
                let marked = markers
                    .find(|(_, at)| at.distance(from) < 1.5 * CLICK)
                    .map(|it| it.0);
                let entity =
                    marked.or_else(|| Some(desk.sight.pick(world, &desk.models, from)?.entity));
                match (entity.and_then(|entity| desk.editor.item_of(entity)), adds) {
                    (Some(item), true) => desk.toggle(item),
                    (item, false) => desk.select(item),
                    (None, true) => {}
                }
            }
            Some((Drag::Box(adds), _, from)) => {
                let area = Rect::from_two_pos(from, self.pointer);
                // All of a grid must be inside, and nothing far larger than the box, or it would catch the floor.
                let holds = |entity| {
                    let position = world.component::<Transform>(entity)?.position;
                    let size = world
                        .component::<Look>(entity)
                        .map_or(0.0, |it| Pose::floats(it.scale).length());
                    let is_small = desk.sight.points(size, Pose::floats(position))
                        < 2.0 * area.size().length();
                    Some(
                        is_small
                            && desk
                                .sight
                                .project(position)
                                .is_some_and(|at| area.contains(at)),
                    )
                };
                let is_inside = |item: &usize| {
                    let mut answers = desk.editor.entities(*item).filter_map(holds);
                    answers.next() == Some(true) && answers.all(|is_held| is_held)
                };
                let kept = desk.selection().iter().copied().filter(|_| adds);
                let items = Vec::from_iter(kept.chain(desk.editor.items().filter(is_inside)));
                desk.select(items);
            }
            _ => {}
        }
        desk.editor.group(false);
    }

    pub fn draw(&mut self, context: &egui::Context, desk: &mut Desk, world: &World) {
        let painter = desk.sight.painter(context);
        let white = egui::Stroke::new(1.5, Color32::WHITE);
        match &self.drag {
            Some((Drag::Box(_), _, from)) => {
                let area = Rect::from_two_pos(*from, self.pointer);
                painter.rect(
                    area,
                    0,
                    Color32::from_white_alpha(20),
                    white,
                    egui::StrokeKind::Inside,
                );
            }
            Some((Drag::Handle(handle, gesture, change), ..)) => {
                let mut handles = handles(desk, gesture);
                handles.pivot.position += change.shift;
                return handles.draw(&painter, Some(*handle));
            }
            _ => {}
        }
        if desk.tool == Tool::Paint && desk.sight.area.contains(self.pointer) {
            let rim = |centre: DVec3, radius: f64, side: u8| {
                let turn = DQuat::from_rotation_y((f64::from(side) * 10.0).to_radians());
                desk.sight
                    .project(Pose::fixed(centre + turn * DVec3::X * radius))
            };
            if let Some(centre) = self.ground(desk, world) {
                painter.line(
                    (0..=36)
                        .filter_map(|side| rim(centre, self.brush.radius, side))
                        .collect(),
                    white,
                );
            }
        } else if let Some(gesture) = desk.gesture(world) {
            let handles = handles(desk, &gesture);
            handles.draw(
                &painter,
                handles.at(self.pointer).filter(|_| self.drag.is_none()),
            );
        }
    }
}
