//! Steady gameplay allocates nothing.

use tnx::Rng;
use tnx::prelude::*;

use crate::counting::allocations_in;
use crate::grids::{Crowd, Flow, small};
use crate::types::*;

#[test]
fn steady_queries_grids_and_attachments_allocate_nothing() {
    let mut world = world();
    let mut rng = Rng::new(1);
    let crowd = (0..2000).map(|_| enemy(rng.direction() * fx!(9), fx!(0.2)));
    let enemies = world.spawn_batch(crowd).unwrap();
    for parent in &enemies[..20] {
        let shot = world.spawn(bullet(Vec3::ZERO, fx!(1))).unwrap();
        world.attach(shot, *parent, Transform::at(Vec3::X)).unwrap();
    }
    world
        .share_grid(Grid::new(small(), Flow::default()).unwrap())
        .unwrap();

    let mut found = Vec::with_capacity(2000);
    let mut pairs = Vec::with_capacity(2000);
    let mut boundary = || {
        world.query_mut(|_, it: &mut Transform| it.position += rng.direction() / 16);
        assert_eq!(world.query_changed::<Transform>().count(), 2020);
        world.share_counts::<Enemy, _>(small(), Crowd).unwrap();
        world
            .edit_grid(|grid| grid.set([0, 0], Flow::default()))
            .unwrap();
        pass_boundary(&mut world);
        world.overlaps::<Bullet, Enemy>(&mut pairs).unwrap();
        world.within_radius::<Enemy>(at(9, 0, 0), fx!(2), &mut found);
        assert!(!pairs.is_empty() && !found.is_empty());
        world.within_box(Vec3::ZERO, at(9, 9, 9), &mut found);
        let nearest = world.nearest::<Enemy>(Vec3::ZERO, fx!(20)).unwrap();
        assert!(
            world
                .raycast::<Enemy>(Vec3::ZERO, nearest.position)
                .is_some()
        );
        assert_eq!(world.children(enemies[0]).count(), 1);
    };
    (0..3).for_each(|_| boundary());
    assert_eq!(allocations_in(|| (0..10).for_each(|_| boundary())), 0);
}
