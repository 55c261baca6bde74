//! What travel leaves on the GPU.

use tnx::host::Host;
use tnx::prelude::*;
use tnx_core::publish;
use tnx_render::Encoder;
use tnx_render::probe;

use crate::stage::{SIDE, pool};

#[construct]
struct Visit;

impl FlowState for Visit {
    const REQUIRES: Requirements = Requirements::WORLD;
}

#[test]
fn a_thousand_travels_leave_as_many_buffers_as_there_were_and_only_the_last_level_in_them() {
    let levels = [("hamlet", 3), ("town", 1100)];
    let flow = levels
        .iter()
        .fold(Flow::new().state::<Visit>(), |flow, (name, count)| {
            flow.level_text(
                *name,
                format!("[[entity]]\ntype = 'Speck'\ngrid.count = {count}"),
            )
        });
    let mut world = World::builder().capacity(2048).build().unwrap();
    world.declare_flow(flow).unwrap();
    world.wait_for_levels(true);
    let (mut publisher, subscriber) = publish::channel();
    let mut encoder = Encoder::offscreen(SIDE, SIDE, subscriber, pool()).unwrap();
    encoder.request_frame();

    let mut buffers_after = |travels: usize| {
        for number in 1..=travels {
            let (name, count) = levels[number % 2];
            world.travel(Travel::to::<Visit>().level(name)).unwrap();
            world.step();
            assert!(world.publish(&mut publisher));
            // Drawing is slow without a real GPU, so most frames are only uploaded.
            if number % 25 == 0 {
                encoder.render().unwrap();
                assert_eq!(probe::read_instances(&encoder).unwrap().len(), count);
            } else {
                probe::upload_alone(&mut encoder, |_| ()).unwrap();
            }
        }
        probe::count_buffers(&encoder).unwrap()
    };
    let before = buffers_after(50);
    assert!(before >= 5, "there are five instance buffers");
    assert_eq!(buffers_after(1000), before);
}
