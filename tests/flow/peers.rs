//! What the netcode relies on, with worlds wired to each other by hand.

use tnx::netcode::{Netcode, Order, Role};
use tnx::prelude::*;

use crate::game::*;

fn server() -> World {
    let mut world = started(flow(), 0);
    world.take_role(Role::Authority, &[]);
    world.skip_to_session().unwrap();
    let name = "Ada".to_owned();
    world.send_order(Order::Join { player: 2, name }).unwrap();
    run(&mut world, 3);
    world
}

fn client_of(server: &World, flow: Flow) -> World {
    let mut world = started(flow, 32);
    world.take_role(Role::Client, &[2]);
    world.restore(&server.snapshot()).unwrap();
    world
}

fn ticket(server: &mut World, level: &str) -> Order {
    go(server, Travel::to::<Brawl>().level(level));
    server.last_orders().last().unwrap().clone()
}

#[test]
fn a_late_joiner_gets_the_state_and_the_local_entities_of_its_levels() {
    let mut server = server();
    assert!(server.is_in::<Brawl>() && players(&server) == [2]);
    go(
        &mut server,
        Travel::to::<Brawl>().level("marsh").keep_world(),
    );
    let mut client = client_of(&server, flow());
    assert_eq!(
        (client.hash(), client.states(), client.count::<Fern>()),
        (server.hash(), server.states(), 10)
    );

    // Within one world, a repair leaves local entities alone.
    client.spawn(Fern::default()).unwrap();
    client.restore(&server.snapshot()).unwrap();
    assert_eq!(client.count::<Fern>(), 11);
    go(&mut server, Travel::to::<Title>());
    client.restore(&server.snapshot()).unwrap();
    assert!(client.is_empty() && client.is_in::<Title>());
}

#[test]
fn a_client_that_predicts_a_request_travels_only_on_the_authoritys_order() {
    let mut server = server();
    let mut client = client_of(&server, flow());
    let start = client.tick();
    let idle = Pad::default();
    tap(&mut client, Control::Escape, 0);
    run(&mut client, 10);
    assert!(client.is_travelling() && client.waiting_orders().is_empty());
    assert_eq!(client.level(), Some("glade"));
    client.correct_inputs([(start, 2, idle)]).unwrap();
    run(&mut server, 10);
    assert_eq!(
        (client.is_travelling(), client.hash()),
        (false, server.hash())
    );

    let order = ticket(&mut server, "marsh");
    while !client.is_ready_for(&order).unwrap() {
        std::thread::yield_now();
    }
    client.give_orders(&[order]);
    run(&mut client, 1);
    assert_eq!((client.hash(), client.count::<Fern>()), (server.hash(), 7));
    assert!(client.join("").is_err() && client.leave(2).is_err() && client.join_bot("").is_err());
}

#[test]
fn a_level_that_is_undeclared_or_differs_is_refused_in_an_order_and_in_a_snapshot() {
    let few = || {
        Flow::new()
            .state::<Title>()
            .state::<Brawl>()
            .level_text("glade", level(2, 3))
    };
    for (flow, cause) in [
        (few(), "no level `marsh`"),
        (
            few().level_text("marsh", level(5, 8)),
            "`marsh` differs here",
        ),
    ] {
        let mut server = server();
        let mut client = client_of(&server, flow);
        let order = ticket(&mut server, "marsh");
        let before = client.hash();
        let mut answers = std::iter::repeat_with(|| client.is_ready_for(&order));
        let answer = answers.find(|answer| !matches!(answer, Ok(false))).unwrap();
        for error in [
            answer.unwrap_err(),
            client.restore(&server.snapshot()).unwrap_err(),
        ] {
            assert!(error.to_string().contains(cause), "{error}");
        }
        assert_eq!((client.hash(), client.count::<Fern>()), (before, 3));
        client.give_orders(&[order]);
        client.step();
        assert_eq!(
            (client.take_faults().len(), client.level()),
            (1, Some("glade"))
        );
    }
}

#[test]
fn malformed_orders_change_nothing() {
    let real = ticket(&mut server(), "marsh");
    let mut plain = server();
    let mut pestered = server();
    for len in 0..real.payload().len() {
        let bytes = real.payload()[..len].to_vec();
        let garbage = vec![0xff; len];
        pestered.give_orders(&[
            Order::Request {
                player: 2,
                bytes: garbage.clone(),
            },
            Order::Request {
                player: u32::MAX,
                bytes: bytes.clone(),
            },
            Order::Join {
                player: PLAYERS,
                name: String::new(),
            },
            Order::Leave { player: u32::MAX },
            Order::Disconnect { player: 4 },
            Order::Flow(garbage),
            Order::Travel(bytes),
        ]);
        pestered.step();
        run(&mut plain, 1);
        assert_eq!(
            (pestered.hash(), pestered.take_faults().len()),
            (plain.hash(), 1)
        );
    }
}

#[test]
fn a_client_whose_connection_ends_falls_back_to_the_first_state_alone() {
    let mut client = client_of(&server(), flow());
    client.take_role(Role::Standalone, &[0]);
    assert!(client.fall_back(Some("the server\nhas gone")).unwrap());
    run(&mut client, 1);
    assert!(client.is_in::<Title>() && client.is_empty());
    assert_eq!(
        (client.travel_error(), players(&client)),
        (Some("the server has gone"), vec![0])
    );

    let mut plain = blank(0);
    assert!(plain.requires_session() && !plain.fall_back(None).unwrap());
    let error = started(Flow::new().state::<Title>(), 0)
        .skip_to_session()
        .unwrap_err();
    assert!(error.to_string().contains("cannot go online"));
}

#[test]
fn those_whom_a_setup_lets_join_get_no_soul_on_a_server() {
    let mut world = started(flow(), 0);
    (0..2).for_each(|_| _ = world.join("").unwrap());
    world.skip_to_session().unwrap();
    world.take_role(Role::Authority, &[]);
    run(&mut world, 1);
    assert!(world.souls().is_empty());
}

#[component(local)]
#[derive(Default)]
struct Watches(Option<Handle<Pawn>>);

#[entity]
#[derive(Default)]
struct Crow {
    watches: Watches,
}

#[test]
fn a_late_joiners_local_entities_name_the_right_ones_of_a_level_that_was_added() {
    const YARD: &str = "[[entity]]\ntype = 'Pawn'\nname = 'scarecrow'\ntransform.position.x = 77\n\
        [[entity]]\ntype = 'Crow'\nwatches = 'scarecrow'\n\
        [[entity]]\ntype = 'Fern'\nparent = 'scarecrow'";
    let flow = || flow().level_text("yard", YARD);
    let mut server = started(flow(), 0);
    server.take_role(Role::Authority, &[]);
    server.skip_to_session().unwrap();
    server.spawn_batch([Pawn::default(); 3]).unwrap();
    go(
        &mut server,
        Travel::to::<Brawl>().level("yard").keep_world(),
    );
    let client = client_of(&server, flow());
    let scarecrow = client.iter::<Crow>().next().unwrap().1.watches.0.unwrap();
    assert_eq!(client.get(scarecrow).unwrap().transform.position.x, fx!(77));
    assert_eq!(client.children(scarecrow).count(), 1);
}

#[test]
fn a_late_joiner_does_not_wait_for_its_levels() {
    let mut server = server();
    go(&mut server, Travel::to::<Brawl>().level("marsh"));
    let (open, gate) = std::sync::mpsc::channel::<()>();
    let gate = std::sync::Mutex::new(gate);
    let slow = Flow::new()
        .state::<Title>()
        .state::<Shop>()
        .state::<Brawl>();
    let slow = slow
        .level_text("glade", level(2, 3))
        .level_with("marsh", move |_| {
            _ = gate.lock().unwrap().recv();
            Ok(level(5, 7))
        });
    let mut client = started(slow, 32);
    let restoring = client.begin_restore(&server.snapshot()).unwrap();
    assert!(!restoring.is_ready());
    drop(open);
    client.finish_restore(restoring).unwrap();
    assert_eq!((client.hash(), client.count::<Fern>()), (server.hash(), 7));
}
