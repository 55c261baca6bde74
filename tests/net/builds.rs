//! What of a game's code a server and a client compare. Twin types stand in for two builds.

use tnx::netcode::Netcode;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Fuel(i32);

#[component(local)]
#[derive(Default)]
struct Glow(i32);

#[wide]
impl Fuel {
    fn burnt(self) -> Self {
        Self(self.0 - burn_rate())
    }
}

impl Fuel {
    #[wide]
    fn is_spent(self) -> bool {
        self.0 < 0
    }
}

#[wide]
fn burn_rate() -> i32 {
    3
}

#[wide]
fn flicker(glow: i32) -> i32 {
    glow ^ 1
}

macro_rules! twin {
    ($name:ident { $($hooks:tt)* }) => {
        #[entity]
        struct $name {
            fuel: Fuel,
            glow: Glow,
        }

        #[entity]
        impl $name { $($hooks)* }
    };
}

twin!(Original {
    fn pre_physics(&mut self) {
        match self.fuel.0 {
            0 => self.fuel.0 = self.fuel.0.max(7),
            _ => self.fuel = self.fuel.burnt(),
        }
    }
});

twin!(Restyled {
    /// Only the look of the code, and of the game, is another.
    #[inline]
    #[scalar]
    pub fn pre_physics(&mut self,) {
        // A comment.
        #[allow(clippy::single_match)]
        match self.fuel.0 {
            0 => { self.fuel.0 = self.fuel.0.max(7,); }
            _ => { self.fuel = self.fuel.burnt() }
        }
    }

    fn scalar_update(&mut self) {
        self.glow.0 = flicker(self.glow.0);
    }
});

twin!(Retuned {
    fn pre_physics(&mut self) {
        match self.fuel.0 {
            0 => self.fuel.0 = self.fuel.0.max(8),
            _ => self.fuel = self.fuel.burnt(),
        }
    }
});

twin!(Slowed {
    #[every(2)]
    fn pre_physics(&mut self) {
        match self.fuel.0 {
            0 => self.fuel.0 = self.fuel.0.max(7),
            _ => self.fuel = self.fuel.burnt(),
        }
    }
});

#[entity]
struct Halo {
    glow: Glow,
}

#[entity]
impl Halo {
    fn scalar_update(&mut self) {
        self.glow.0 = flicker(self.glow.0);
    }
}

#[construct]
struct Pump {
    fuel: Fuel,
    #[local]
    shown: i32,
}

#[construct]
impl Pump {
    const DOSE: i32 = 5;

    fn post_physics(&mut self) {
        self.refill();
    }

    fn refill(&mut self) {
        if self.fuel.is_spent() {
            self.fuel.0 += Self::DOSE;
        }
    }

    fn scalar_update(&mut self) {
        self.show();
    }

    fn show(&mut self) {
        self.shown = self.fuel.0;
    }
}

#[test]
fn a_hooks_hash_follows_what_it_does_and_not_how_it_looks() {
    let code = World::builder().build().unwrap().code_fingerprints();
    let of = |name: &str| code[&format!("entity `{name}`")];
    assert_eq!(of("Original"), of("Restyled"));
    assert_ne!(of("Original"), of("Retuned"));
    assert_ne!(of("Original"), of("Slowed"));
}

#[test]
fn only_code_that_a_simulated_hook_reaches_is_compared() {
    let code = World::builder().build().unwrap().code_fingerprints();
    let reached = [
        "construct `Pump`",
        "`Pump::refill`",
        "`Pump::DOSE`",
        "`is_spent`",
        "`Fuel::burnt`",
        "`burn_rate`",
    ];
    for title in reached {
        assert!(code[title] != 0, "{title}");
    }
    for title in ["`flicker`", "`Pump::show`", "entity `Halo`"] {
        assert!(!code.contains_key(title), "{title}");
    }
}
