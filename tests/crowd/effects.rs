//! When effects arrive and in what order, and what totals hold.

use tnx::prelude::*;

use crate::{builders, step};

#[effect]
struct Digit(u64);

#[effect]
struct Echo;

#[component(tier = Temporal)]
#[derive(Default)]
struct Post {
    to: Handle<Mailbox>,
    office: ConstructId<Office>,
    digit: u64,
    on_tick: u64,
}

#[entity]
#[derive(Default)]
struct Sender {
    post: Post,
}

#[entity]
impl Sender {
    fn post_physics(&self, tick: &Tick) {
        if self.post.on_tick == tick.number() {
            tick.send(self.post.to, Digit(self.post.digit));
            tick.send(self.post.office, Digit(self.post.digit));
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Mail {
    digits: u64,
    draws: [u32; 2],
}

#[entity]
#[derive(Default)]
struct Mailbox {
    mail: Mail,
}

#[total]
#[derive(Default)]
struct Census {
    boxes: [i32; 2],
}

#[entity]
impl Mailbox {
    #[receive]
    fn append(&mut self, Digit(digit): Digit, tick: &Tick) {
        self.mail.digits = self.mail.digits * 10 + digit;
        self.mail.draws = [tick.random_u32(), self.mail.draws[0]];
    }

    #[receive]
    fn echo(&mut self, _: Echo, tick: &Tick) {
        self.mail.digits *= 10;
        tick.send(tick.handle(), Digit(9));
    }

    #[total]
    fn count(&self) -> Census {
        let mut census = Census::default();
        census.boxes[(self.mail.digits > 0) as usize] = 1;
        census
    }
}

#[construct]
#[derive(Default)]
struct Office {
    digits: u64,
}

#[construct]
impl Office {
    #[receive]
    fn append(&mut self, digit: Digit) {
        self.digits = self.digits * 10 + digit.0;
    }
}

fn post(builder: WorldBuilder, letters: &[(u64, u64)]) -> (World, Post) {
    let mut world = builder.build().unwrap();
    let mut post = Post {
        to: world.spawn(Mailbox::default()).unwrap(),
        office: world.create(Office::default()).unwrap(),
        ..Post::default()
    };
    for letter in letters {
        (post.on_tick, post.digit) = *letter;
        world.spawn(Sender { post }).unwrap();
    }
    (world, post)
}

#[test]
fn effects_arrive_just_before_the_boundary_in_the_order_of_their_sending() {
    for builder in builders() {
        let (mut world, post) = post(builder, &[(7, 5), (2, 3), (2, 4), (0, 1), (8, 6)]);
        let digits = |world: &World| {
            let office = world.construct(post.office).unwrap().digits;
            (world.get(post.to).unwrap().mail.digits, office)
        };
        world.step();
        world.send(post.to, Echo).unwrap();
        world.send(post.office, Digit(2)).unwrap();
        step(&mut world, 6);
        assert_eq!(digits(&world), (0, 0));
        world.step();
        assert_eq!(digits(&world), (10345, 12345));
        step(&mut world, 8);
        assert_eq!(digits(&world), (1034596, 123456));
        let [last, earlier] = world.get(post.to).unwrap().mail.draws;
        assert_ne!(last, earlier);
    }
}

#[test]
fn an_effect_for_one_that_is_gone_does_nothing_to_its_successor() {
    let (mut world, post) = post(World::builder(), &[(0, 1)]);
    world.step();
    world.despawn(post.to).unwrap();
    world.destroy(post.office).unwrap();
    world.step();
    let mailbox = world.spawn(Mailbox::default()).unwrap();
    let office = world.create(Office::default()).unwrap();
    step(&mut world, 8);
    assert_eq!(world.get(mailbox).unwrap().mail.digits, 0);
    assert_eq!(world.construct(office).unwrap().digits, 0);
    assert!(world.take_faults().is_empty());
}

#[test]
fn effects_on_their_way_are_hashed_and_saved() {
    let [(mut world, post), (other, _)] = [1, 2].map(|digit| {
        let (mut world, post) = post(World::builder(), &[]);
        world.send(post.to, Digit(digit)).unwrap();
        world.send(post.to, Echo).unwrap();
        world.send(post.to, Digit(3)).unwrap();
        world.step();
        (world, post)
    });
    assert_ne!(world.hash(), other.hash());
    let folder = tempfile::tempdir().unwrap();
    other.save(folder.path().join("save")).unwrap();
    world.load(folder.path().join("save")).unwrap();
    assert_eq!(world.hash(), other.hash());
    step(&mut world, 7);
    assert_eq!(world.get(post.to).unwrap().mail.digits, 203);
}

#[entity(tier = Volatile)]
#[derive(Default)]
struct Ghost {
    transform: Transform,
    hitbox: Hitbox,
}

#[shared]
#[derive(Default)]
struct Haunted(Handle<Mailbox>);

#[entity]
impl Ghost {
    fn pre_physics(&self, tick: &Tick) {
        tick.send(tick.shared::<Haunted>().0, Digit(1));
    }
}

#[test]
fn a_local_entity_cannot_send() {
    let (mut world, post) = post(World::builder(), &[]);
    world.share(Haunted(post.to)).unwrap();
    world.spawn(Ghost::default()).unwrap();
    step(&mut world, 8);
    assert_eq!(world.get(post.to).unwrap().mail.digits, 0);
    let fault = world.take_faults()[0].to_string();
    assert!(fault.contains("a `Ghost` sending a `Digit`"), "{fault}");
}

#[test]
fn a_total_counts_the_active_entities_at_the_last_boundary() {
    for builder in builders() {
        let (mut world, _) = post(builder, &[(0, 1)]);
        let boxes = world.spawn_batch([Mailbox::default(); 1100]).unwrap();
        world.spawn_inactive(Mailbox::default()).unwrap();
        world.step();
        world.despawn(boxes[5]).unwrap();
        step(&mut world, 7);
        assert_eq!(world.total::<Census>().boxes, [1101, 0]);
        world.step();
        assert_eq!(world.total::<Census>().boxes, [1099, 1]);
    }
}

impl Persistent for Office {}

#[construct]
#[derive(Default)]
struct Town;

impl FlowState for Town {
    const REQUIRES: Requirements = Requirements::WORLD.level("town");
}

#[test]
fn a_travel_keeps_the_effects_for_survivors_and_counts_the_new_level() {
    let mut world = World::builder().build().unwrap();
    let level = "[[entity]]\ntype = \"Mailbox\"";
    (world.declare_flow(Flow::new().state::<Town>().level_text("town", level))).unwrap();
    world.wait_for_levels(true);
    step(&mut world, 9);
    let (first, _) = world.iter::<Mailbox>().next().unwrap();
    let office = world.create(Office::default()).unwrap();
    world.send(office, Digit(4)).unwrap();
    world.travel(Travel::to::<Town>()).unwrap();
    step(&mut world, 4);
    assert!(!world.contains(first));
    assert_eq!(world.total::<Census>().boxes, [1, 0]);
    step(&mut world, 3);
    assert_eq!(world.construct(office).unwrap().digits, 4);
}
