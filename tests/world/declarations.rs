//! Any legal way to write a type works.

use tnx::prelude::*;

mod private {
    use tnx::prelude::*;

    /// A doc comment.
    #[component(tier = Temporal, group = Phys)]
    #[derive(Clone, Debug, Default, Eq)]
    pub struct Odd {
        /// Another.
        pub r#type: i32,
        pub(crate) lane: u64,
        pub(super) load: [Option<Handle<super::Knot>>; 2],
        secret: i8,
        #[cfg(false)]
        pub absent: String,
        #[cfg(test)]
        pub größe: bool,
    }

    #[wide]
    impl Odd {
        pub fn deepen(&mut self) -> i8 {
            self.secret -= 1;
            self.secret
        }
    }
}

#[component(tier = Temporal, name = "AnotherCount")]
#[derive(Default)]
struct Count;

#[entity]
#[derive(Default)]
pub struct Knot {
    r#in: private::Odd,
    marker: Count,
    #[cfg(false)]
    absent: Missing,
}

#[entity]
impl Knot {
    const STEP: i32 = 2;

    /// Documented.
    #[cfg(test)]
    #[inline]
    pub(crate) fn pre_physics(&mut self, clock: &tnx::Tick<'_>) {
        #[cfg(false)]
        let r#loop = missing();
        #[cfg(test)]
        let r#loop = Self::STEP;
        #[cfg(false)]
        {
            self.absent = 1;
        }
        self.r#in.r#type += r#loop + i32::from(self.r#in.deepen());
        self.r#in.lane += clock.number() << 40;
        self.r#in.load[1] = Some(clock.handle());
        self.r#in.größe = !self.r#in.größe;
    }

    #[cfg(false)]
    fn post_physics(&mut self) {
        missing();
    }

    fn ordinary(&self) -> String {
        format!("{:?}", self.marker)
    }
}

#[test]
fn raw_names_privacy_docs_and_cfg_all_work() {
    let mut world = crate::types::world(1);
    let handle = world.spawn(Knot::default()).unwrap();
    (0..3).for_each(|_| world.step());
    let knot = world.get(handle).unwrap();
    assert_eq!(
        (knot.r#in.r#type, knot.r#in.lane, knot.r#in.größe),
        (0, 3 << 40, true)
    );
    assert_eq!(
        (knot.r#in.load, knot.ordinary().as_str()),
        ([None, Some(handle)], "Count")
    );
    assert_eq!(
        world.proxy(handle).unwrap().r#in.load.at(1).get(),
        Some(handle)
    );
}

#[test]
fn declared_structs_print_and_compare_as_derived_ones_do() {
    #[component(tier = Cold)]
    struct Named {
        r#type: i32,
        on: bool,
    }
    #[event]
    struct Numbered(u8, Option<i32>);

    let named = |on| Named { r#type: 1, on };
    assert_eq!(
        format!("{:?} {:?}", named(true), Numbered(2, None)),
        "Named { type: 1, on: true } Numbered(2, None)"
    );
    assert!(named(true) == named(true) && named(true) != named(false));
}
