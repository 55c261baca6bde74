//! What an edit of a scene changes in a world that has been played, and what it leaves alone.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tnx::host::Reload;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Tag {
    number: i32,
    health: i32,
    friend: Option<Handle<Post>>,
}

#[entity]
#[derive(Default)]
struct Post {
    transform: Transform,
    tag: Tag,
}

#[entity(tier = Static)]
#[derive(Default)]
struct Wall {
    transform: Transform,
    hitbox: Hitbox,
}

#[shared]
#[derive(Default)]
struct Dials {
    speed: i32,
    score: i32,
}

#[construct]
struct Keeper {
    post: View<Post>,
}

#[construct]
struct Fenced;

impl FlowState for Fenced {
    const REQUIRES: Requirements = Requirements::WORLD.level("yard");
}

struct Edited {
    world: World,
    path: PathBuf,
    _folder: TempDir,
}

fn world() -> World {
    let mut world = World::builder().capacity(20).rollback(16).build().unwrap();
    world.keep_scenes(false);
    world
}

fn flow(path: &Path) -> Flow {
    Flow::new().state::<Fenced>().level("yard", path)
}

impl Edited {
    fn new(text: &str) -> Self {
        let _folder = tempfile::tempdir().unwrap();
        let path = _folder.path().join("yard.toml");
        std::fs::write(&path, text).unwrap();
        let mut world = world();
        world.declare_flow(flow(&path)).unwrap();
        (0..9).for_each(|_| world.step());
        Self {
            world,
            path,
            _folder,
        }
    }

    fn try_save(&mut self, text: &str) -> tnx::Result<()> {
        std::fs::write(&self.path, text).unwrap();
        self.world.reload_scene(&self.path)
    }

    /// Also checks that someone who joins afterwards has the same world.
    fn save(&mut self, text: &str) {
        self.try_save(text).unwrap();
        let mut joiner = World::builder().capacity(20).build().unwrap();
        joiner.declare_flow(flow(&self.path)).unwrap();
        joiner.restore(&self.world.snapshot()).unwrap();
        for world in [&mut joiner, &mut self.world] {
            (0..9).for_each(|_| world.step());
        }
        assert_eq!(joiner.hash(), self.world.hash());
    }

    fn post(&self, number: i32) -> (Handle<Post>, Post) {
        let mut posts = self.world.iter::<Post>();
        posts.find(|(_, post)| post.tag.number == number).unwrap()
    }

    fn numbers(&self) -> Vec<i32> {
        let mut numbers = Vec::from_iter(self.world.iter::<Post>().map(|it| it.1.tag.number));
        numbers.sort_unstable();
        numbers
    }
}

fn posts(entries: &[&str]) -> String {
    let entries = entries
        .iter()
        .map(|rest| format!("[[entity]]\ntype = 'Post'\n{rest}\n"));
    entries.collect()
}

#[test]
fn only_the_values_that_were_edited_change() {
    let text = posts(&["tag = { number = 1, health = 5 }"]) + "[shared.Dials]\nspeed = 1";
    let mut it = Edited::new(&text);
    let (post, _) = it.post(1);
    it.world.update(post, |post| post.tag.health = 2).unwrap();
    it.world
        .share(Dials {
            speed: 1,
            score: 40,
        })
        .unwrap();
    it.world.step();
    it.save(&text.replace("= 1", "= 3"));
    assert_eq!((it.post(3).0, it.post(3).1.tag.health), (post, 2));
    let Dials { speed, score } = it.world.shared();
    assert_eq!((speed, score), (3, 40));
}

#[test]
fn entries_come_and_go_and_the_others_keep_their_entities() {
    let [one, two, three] = ["tag.number = 1", "tag.number = 2", "tag.number = 3"];
    let mut it = Edited::new(&posts(&[one, two, three, "name = 'a'\ntag.number = 4"]));
    let handles = [2, 4].map(|number| it.post(number).0);
    it.world.despawn(it.post(3).0).unwrap();

    let grid = "name = 'row'\ngrid.count = 2\ntag = { number = 6, friend = 'a' }";
    it.save(&posts(&["name = 'a'\ntag.number = 5", grid, three, two]));
    assert_eq!(
        it.numbers(),
        [2, 5, 6, 6],
        "what the game despawned stays so"
    );
    assert_eq!([2, 5].map(|number| it.post(number).0), handles);
    assert_eq!(it.post(6).1.tag.friend, Some(handles[1]));

    it.save(&posts(&[
        "name = 'a'\nactive = false",
        &grid.replace('2', "3"),
    ]));
    assert_eq!(it.world.count::<Post>(), 4);
    assert!(
        !it.world
            .flags(handles[1])
            .unwrap()
            .contains(tnx::Flags::ACTIVE)
    );
}

#[test]
fn a_static_entity_moves_and_is_found_there() {
    let wall = |x| format!("[[entity]]\ntype = 'Wall'\ntransform.position.x = {x}");
    let mut it = Edited::new(&wall(0));
    let (handle, _) = it.world.iter::<Wall>().next().unwrap();
    it.save(&wall(50));
    let mut found = Vec::new();
    (it.world).within_radius::<Wall>(Vec3::ZERO.with_x(fx!(50)), fx!(1), &mut found);
    assert_eq!(found, [handle]);
}

#[test]
fn attachments_and_constructs_follow() {
    let base = "name = 'base'\ntag.number = 1\ntransform.position.x = 10";
    let child = "name = 'child'\ntag.number = 2\ntransform.position.x = 1";
    let keeper = |post: &str| format!("[[construct]]\ntype = 'Keeper'\npost = {post}\n");
    let mut it = Edited::new(&posts(&[base, child]));
    let x = |it: &Edited| it.post(2).1.transform.position.x;

    let attached = posts(&[base, &format!("{child}\nparent = 'base'")]);
    it.save(&(attached.clone() + &keeper("{ tag.number = 3 }")));
    assert_eq!((x(&it), it.numbers()), (fx!(11), vec![1, 2, 3]));
    let id = it.world.find::<Keeper>().unwrap();

    it.save(&(posts(&[base, child]) + &keeper("'base'")));
    assert_eq!((x(&it), it.numbers()), (fx!(1), vec![1, 2]));
    let viewed = it.world.get(it.world.construct(id).unwrap().post);
    assert_eq!(viewed.unwrap().tag.number, 1);

    it.save(&attached);
    assert_eq!((it.world.find::<Keeper>(), x(&it)), (None, fx!(11)));
    assert_eq!(
        it.numbers(),
        [1, 2],
        "the scene still lists what the view held"
    );
}

#[test]
fn a_broken_file_changes_nothing() {
    let text = posts(&["tag.number = 1"]);
    let mut it = Edited::new(&text);
    (it.world.spawn_batch((0..10).map(|_| Wall::default()))).unwrap();
    let hash = it.world.hash();
    for (broken, cause) in [
        (posts(&["tag.number = 2", "tag.helth = 1"]), "yard.toml:6: "),
        (text[..14].to_owned(), "not valid TOML"),
        (String::new(), "an empty scene"),
        (posts(&["grid.count = 11"]), "needs a `capacity` of 21"),
    ] {
        let error = it.try_save(&broken).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(it.world.hash(), hash);
    }
    it.save(&posts(&["tag.number = 2\ngrid.count = 10"]));
    assert_eq!(it.numbers(), [2; 10]);
}

#[test]
fn a_hand_over_is_the_same_world_and_its_scenes_still_reload() {
    let text = posts(&["tag.number = 1"]) + "[[construct]]\ntype = 'Keeper'";
    let mut it = Edited::new(&text);
    let hash = it.world.hash();
    let hand_over = it.world.hand_over();
    let post = it.post(1).0;
    it.world = world();
    for len in 0..hand_over.len().min(400) {
        assert!(
            it.world
                .take_over(&hand_over[..len], flow(&it.path), &[])
                .is_err()
        );
    }
    assert_eq!(
        it.world.take_over(&hand_over, flow(&it.path), &[]).unwrap(),
        [""; 0]
    );
    assert_eq!(it.world.hash(), hash);
    it.save(&text.replace('1', "2"));
    assert_eq!((it.post(2).0, it.numbers()), (post, vec![0, 2]));
}

#[test]
fn a_mistake_in_the_first_level_does_not_stop_a_hand_over() {
    let mut it = Edited::new(&posts(&["tag.number = 1"]));
    std::fs::write(&it.path, posts(&["tag.nubmer = 1"])).unwrap();
    let mut next = world();
    let losses = next.take_over(&it.world.hand_over(), flow(&it.path), &[]);
    assert!(losses.unwrap()[0].ends_with("so the scene stays as it was"));
    assert_eq!(next.hash(), it.world.hash());
}

#[test]
fn what_was_drawn_at_random_stays_when_entries_and_cells_are_added() {
    let scattered = |number, count| {
        let place = "transform.position.y = { random = [0, 1000] }";
        format!("name = 'n{number}'\ntag.number = {number}\ngrid.count = {count}\n{place}")
    };
    let places = |it: &Edited| {
        let posts = it.world.iter::<Post>();
        Vec::from_iter(posts.map(|(handle, post)| (handle, post.transform.position)))
    };
    let mut it = Edited::new(&posts(&[&scattered(1, "[2, 1, 2]")]));
    let before = places(&it);
    it.save(&posts(&[&scattered(2, "4"), &scattered(1, "[3, 1, 2]")]));
    let after = places(&it);
    assert!(before.iter().all(|old| after.contains(old)), "{after:?}");
    let heights = std::collections::BTreeSet::from_iter(after.iter().map(|it| it.1.y));
    assert_eq!(heights.len(), 10);
}
