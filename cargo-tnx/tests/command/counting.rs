//! The game that is edited. All that it prints follows from the tick, and from the tick of each reload.

use std::collections::BTreeMap;

use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Count {
    total: i32,
    doomed: u8,
    retyped: u16,
    given: i32,
}

#[entity]
#[derive(Default)]
struct Counter {
    count: Count,
}

#[entity]
impl Counter {
    fn pre_physics(&mut self, _: &Tick) {
        self.count.total += 1;
    }
}

#[derive(Debug, Data)]
enum Mood {
    Calm,
    Sad,
    Angry { at: Option<u64>, level: u8 },
}

#[derive(Debug, Default, Data)]
struct Note {
    text: String,
    dropped: u8,
    moods: Vec<Mood>,
}

#[construct]
#[derive(Default)]
struct Part {
    scores: BTreeMap<String, (u8, [u16; 2])>,
}

#[construct]
#[derive(Default)]
struct Book {
    ticks: u32,
    notes: Vec<Note>,
    obsolete: bool,
    before: u8,
    changed: u8,
    part: Owned<Part>,
    synced: SyncList<u16>,
    #[local]
    zoom: f32,
    #[local]
    opaque: std::cell::Cell<u8>,
}

#[construct]
impl Book {
    // It does not ask whether it is loading.
    fn post_initialize(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        self.opaque.set(9);
        ctx.spawn(Counter::default()).map(drop)
    }

    fn pre_physics(&mut self) {
        self.ticks += 1;
    }
}

#[construct]
struct Playing;

impl FlowState for Playing {
    const REQUIRES: Requirements = Requirements::WORLD;
}

const SCENE: &str = "[[entity]]\ntype = 'Counter'\ncount = { retyped = 3, given = 5 }";

fn setup(world: &mut World) -> tnx::Result<()> {
    let mut note = Note::default();
    note.text = "hello".to_owned();
    note.moods = vec![Mood::Angry { at: Some(4), level: 2 }, Mood::Sad];
    let mut book = Book::default();
    book.notes.push(note);
    book.part.scores.insert("ann".to_owned(), (1, [2, 3]));
    book.zoom = 1.5;
    book.before = 6;
    let book = world.create(book)?;
    world.call(book, |book, _| book.synced.push(8))?;
    Ok(())
}

fn report(frame: &mut Frame<'_>) {
    let world = frame.world();
    let book = world.construct(world.find::<Book>().unwrap()).unwrap();
    let (_, counter) = world.iter::<Counter>().next().unwrap();
    if world.tick() % 32 == 0 {
        println!(
            "first: {} {} {} | {} {} {:?} {:?} {:?} {} {} {}",
            world.tick(),
            book.ticks,
            counter.count.total,
            world.count::<Counter>(),
            counter.count.given,
            book.notes,
            book.part.scores,
            book.synced.iter().collect::<Vec<_>>(),
            book.before,
            book.zoom,
            book.opaque.get(),
        );
    }
}

fn main() -> tnx::Result<()> {
    Sound::load("beep.wav")?;
    let app = App::new("counting").capacity(100).flow(Flow::new().state::<Playing>());
    app.scene_text("scene", SCENE).setup(setup).on_frame(report).run()
}
