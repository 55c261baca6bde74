//! The pass in bevy_ecs, in floats, with a k-d tree or a hash grid that is rebuilt each time.

use bevy_ecs::prelude::{Component, Entity, QueryState, World};
use glam::Vec3;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rustc_hash::FxHashMap;

use super::{Member, RADIUS};

#[derive(Component)]
struct Position(Vec3);

#[derive(Component)]
struct Team(u8);

#[derive(Component, Default)]
struct Steering {
    separation: Vec3,
    foe: Option<Entity>,
}

/// What the others read of an agent, copied so that no search goes through the world.
type Seen = (Entity, Vec3, u8);

/// One agent's search.
struct Search {
    own: Seen,
    steering: Steering,
    nearest: f32,
}

impl Search {
    #[inline(always)]
    fn meet(&mut self, &(entity, position, team): &Seen) {
        let away = self.own.1 - position;
        let distance = away.length_squared();
        let is_near = distance <= RADIUS.to_num::<f32>().powi(2);
        self.steering.separation += away * f32::from(is_near);
        let distance = if is_near && team != self.own.2 {
            distance
        } else {
            f32::MAX
        };
        if distance < self.nearest {
            self.nearest = distance;
            self.steering.foe = Some(entity);
        }
    }
}

pub struct Crowd {
    world: World,
    agents: QueryState<(
        Entity,
        &'static mut Position,
        &'static Team,
        &'static mut Steering,
    )>,
    seen: Vec<Seen>,
    cells: FxHashMap<(i32, i32), Vec<Seen>>,
}

impl Crowd {
    pub fn new(members: &[Member]) -> Self {
        let mut world = World::new();
        for (position, team) in members {
            let position = [position.x, position.y, position.z].map(|axis| axis.to_num());
            world.spawn((Position(position.into()), Team(team.0), Steering::default()));
        }
        Self {
            agents: world.query(),
            world,
            seen: Vec::new(),
            cells: FxHashMap::default(),
        }
    }

    fn copy_agents(&mut self) {
        self.seen.clear();
        let agents = self.agents.iter(&self.world);
        (self.seen).extend(agents.map(|(entity, position, team, _)| (entity, position.0, team.0)));
    }

    fn steer(&mut self, search: impl Fn(&Self, &mut Search)) {
        let mut world = std::mem::take(&mut self.world);
        let mut agents = world.query::<(Entity, &mut Position, &Team, &mut Steering)>();
        (agents.iter_mut(&mut world)).for_each(|(entity, mut position, team, mut steering)| {
            let mut own = Search {
                own: (entity, position.0, team.0),
                steering: Steering::default(),
                nearest: f32::MAX,
            };
            search(self, &mut own);
            position.0 += own.steering.separation / 128.0;
            *steering = own.steering;
        });
        self.world = world;
    }

    /// The crowd is flat, and a tree of two dimensions is the faster.
    pub fn pass_with_tree(&mut self) {
        self.copy_agents();
        let points: Vec<[f32; 2]> = self.seen.iter().map(|it| [it.1.x, it.1.z]).collect();
        let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&points).expect("few enough points");
        self.steer(|crowd, search| {
            let centre = [search.own.1.x, search.own.1.z];
            let within = (tree.query(&centre))
                .within::<SquaredEuclidean<f32>>(RADIUS.to_num::<f32>().powi(2));
            within
                .unsorted()
                .visit(|found| search.meet(&crowd.seen[found.item as usize]));
        });
    }

    pub fn pass_with_grid(&mut self) {
        let cell_of = |position: Vec3| {
            let cell = (position + 4096.0) / RADIUS.to_num::<f32>();
            (cell.x as i32, cell.z as i32)
        };
        self.copy_agents();
        self.cells.values_mut().for_each(Vec::clear);
        for seen in &self.seen {
            self.cells.entry(cell_of(seen.1)).or_default().push(*seen);
        }
        self.steer(|crowd, search| {
            let (x, z) = cell_of(search.own.1);
            for cell in (z - 1..=z + 1).flat_map(|z| (x - 1..=x + 1).map(move |x| (x, z))) {
                (crowd.cells.get(&cell).into_iter().flatten()).for_each(|seen| search.meet(seen));
            }
        });
    }
}
