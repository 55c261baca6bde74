//! A small game with outside data, and the calls that stand in for a network.

use tnx::netcode::{Netcode, Order, Role};
use tnx::prelude::*;

/// A player says a number below 4, with a button for each bit.
#[input]
pub struct Pad {
    low: Button,
    high: Button,
}

pub fn pad(said: u32) -> Pad {
    let [mut low, mut high] = [Button::default(); 2];
    low.set(said & 1 != 0);
    high.set(said & 2 != 0);
    Pad { low, high }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub enum Ware {
    #[default]
    Salt,
    Silk,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Stock {
    pub count: i32,
    pub age: u32,
    pub is_open: bool,
    pub ware: Ware,
    pub tilt: i8,
    pub seal: Option<u8>,
}

#[component(tier = Static)]
#[derive(Default)]
pub struct Label(pub u32);

#[component(local)]
#[derive(Default)]
pub struct Shine(pub u32);

#[entity]
#[derive(Default)]
pub struct Chest {
    pub shine: Shine,
    pub stock: Stock,
    pub label: Label,
}

#[entity]
impl Chest {
    fn pre_physics(&mut self) {
        self.stock.age += 1;
    }
}

pub fn chest(label: u32) -> Chest {
    Chest {
        label: Label(label),
        ..Chest::default()
    }
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Spark {
    pub transform: Transform,
}

#[event]
pub struct Notice(pub u32);

#[construct]
pub struct Chat {
    pub motto: SyncVar<String>,
    pub last: SyncVar<u32>,
    pub lines: SyncList<u32>,
}

/// Setters in a hook that every peer runs, and runs again with other input.
#[construct]
impl Chat {
    fn post_physics(&mut self, ctx: &mut Context) {
        let Pad { low, high } = ctx.input(0);
        let said = u32::from(low.held()) + 2 * u32::from(high.held());
        if said != 0 {
            self.last.update(move |it| *it = said);
            self.lines.push(said);
        }
    }
}

pub type Job = Box<dyn FnOnce(&mut Board, &mut Authority) -> tnx::Result<()> + Send>;

#[construct]
#[derive(Default)]
pub struct Board {
    pub score: SyncVar<u32>,
    pub ranks: SyncList<u32>,
    pub chat: Owned<Chat>,
    /// Follows from all that ticks have read, so a commit on another tick changes the hash.
    pub seen: u32,
    pub notices: Vec<u32>,
    #[local]
    pub inbox: Vec<Job>,
    #[local]
    pub runs: u64,
}

#[construct]
impl Board {
    fn pre_physics(&mut self, ctx: &mut Context) {
        let read = [*self.score, *self.chat.last, ctx.count::<Chest>() as u32];
        for value in read.iter().chain(self.ranks.last()) {
            self.seen = self.seen.wrapping_mul(31).wrapping_add(*value);
        }
        self.notices.extend(ctx.events::<Notice>().map(|it| it.0));
    }

    fn authority_update(&mut self, authority: &mut Authority) -> tnx::Result<()> {
        self.runs += 1;
        let mut jobs = std::mem::take(&mut self.inbox).into_iter();
        jobs.try_for_each(|job| job(self, authority))
    }
}

pub fn empty_world(role: Role) -> World {
    let builder = World::builder().capacity(8000).rollback(64);
    let mut world = builder.build().unwrap();
    world.declare_input::<Pad>(1).unwrap();
    world.take_role(role, &[0]);
    world
}

pub fn new_game(role: Role) -> World {
    let mut world = empty_world(role);
    world.create(Board::default()).unwrap();
    world
}

pub fn standalone() -> World {
    new_game(Role::Standalone)
}

pub fn board(world: &World) -> &Board {
    world.construct(world.find::<Board>().unwrap()).unwrap()
}

/// Reaches the board as any code between steps can.
pub fn edit<R>(world: &mut World, change: impl FnOnce(&mut Board) -> R) -> R {
    let id = world.find::<Board>().unwrap();
    world.call(id, |board, _| change(board)).unwrap()
}

/// Leaves a job for the board's next `authority_update`.
pub fn post(
    world: &mut World,
    job: impl FnOnce(&mut Board, &mut Authority) -> tnx::Result<()> + Send + 'static,
) {
    edit(world, |board| board.inbox.push(Box::new(job)));
}

pub fn say(world: &mut World, said: u32) {
    world.send_actions(0, &pad(said)).unwrap();
}

pub fn steps(world: &mut World, ticks: usize) {
    (0..ticks).for_each(|_| world.step());
}

/// The size of each record that waits for a tick.
pub fn waiting(world: &mut World) -> Vec<usize> {
    let orders = world.waiting_orders().iter();
    orders.map(|order| order.payload().len()).collect()
}

/// Takes the record that waits for a tick.
pub fn take_record(world: &mut World) -> Vec<u8> {
    match world.waiting_orders().pop_front() {
        Some(Order::Record(bytes)) => bytes,
        other => panic!("{other:?} is no record"),
    }
}

pub fn faults(world: &mut World) -> Vec<String> {
    let faults = world.take_faults();
    faults.iter().map(ToString::to_string).collect()
}

#[track_caller]
pub fn assert_one_fault(world: &mut World, part: &str) {
    let faults = faults(world);
    assert!(faults.len() == 1 && faults[0].contains(part), "{faults:?}");
}
