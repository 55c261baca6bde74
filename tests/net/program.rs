//! The game as a program.

use tnx::prelude::*;

use crate::game::{Farewell, Pad, Skirmish, restless};

/// A server writes its address to a file, and says how many are connected.
pub fn app(twist: String) -> App {
    let mut connected = None;
    let ends = twist == "ends";
    let app = match twist.strip_prefix("menu ") {
        Some(name) => App::new("skirmish").on_frame(crate::menus::obey(name)),
        None if twist == "asks" => App::new("skirmish").on_net(crate::mail::ask_and_answer()),
        None => App::new("skirmish"),
    };
    app.input::<Pad>(3)
        .flow(Flow::new().state::<Skirmish>().state::<Farewell>())
        .bot(|world, player, pad: &mut Pad| *pad = restless(world.tick(), player))
        .on_net(move |net| {
            let count = net.clients().len();
            if net.is_server() && connected.replace(count) != Some(count) {
                std::fs::write("address", format!("{}\n", net.address())).unwrap();
                println!("{count} connected");
            }
            let world = net.world();
            if ends && std::fs::exists("end").unwrap() && world.is_in::<Skirmish>() {
                world.travel(Travel::to::<Farewell>())?;
            }
            Ok(())
        })
}
