//! Generated code names nothing that a user can shadow.

#[allow(dead_code, non_camel_case_types, unused_macros, non_upper_case_globals)]
#[forbid(unsafe_code)]
#[no_implicit_prelude]
mod hostile {
    use ::tnx::{Field, Tick, component, entity, event, shared, wide};

    struct Option;
    struct Some;
    struct None;
    struct Result;
    struct Ok;
    struct Vec;
    struct Box;
    struct usize;
    struct u32;
    struct str;
    struct Varying;
    struct I;
    trait Clone {}
    trait Copy {}
    trait Default {}
    trait FnMut {}
    trait Sized {}
    mod core {}
    mod std {}
    mod tnx {}
    const exec: () = ();
    const at: () = ();
    macro_rules! panic {
        () => {};
    }
    macro_rules! matches {
        () => {};
    }
    macro_rules! concat {
        () => {};
    }

    #[derive(
        ::core::clone::Clone,
        ::core::marker::Copy,
        ::core::fmt::Debug,
        ::core::cmp::PartialEq,
        Field,
    )]
    pub enum Side {
        Left,
        Right,
    }

    #[component(tier = Temporal)]
    pub struct Hostile {
        pub value: i32,
        pub side: Side,
    }

    #[event]
    struct Shout(i32);

    #[shared]
    struct Rule(i32);

    #[entity]
    pub struct Villain {
        pub hostile: Hostile,
    }

    #[wide]
    fn twice(__value: i32) -> i32 {
        __value * 2
    }

    #[entity]
    impl Villain {
        #[every(1)]
        fn pre_physics(&mut self, tick: &Tick) {
            let __exec = self.hostile.value;
            let __result = tick.shared::<Rule>().0;
            for __this in [__exec, __result] {
                if let Side::Left = self.hostile.side {
                    self.hostile.value += twice(__this).abs();
                }
            }
            tick.emit(Shout(__exec));
        }
    }
}

#[test]
fn hostile_names_change_nothing() {
    use hostile::{Hostile, Side, Villain};
    let mut world = crate::types::world(2);
    let villains = [Side::Left, Side::Right].map(|side| {
        world
            .spawn(Villain {
                hostile: Hostile { value: 3, side },
            })
            .unwrap()
    });
    world.step();
    assert_eq!(
        villains.map(|villain| world.get(villain).unwrap().hostile.value),
        [9, 3]
    );
}
