//! Code written by hand against `FieldProxy`, once for all three widths.

use std::sync::Mutex;

use tnx::prelude::*;

use crate::types::*;

#[inline(always)]
fn double_if_positive<W: Width>(count: &mut CountProxy<W>) {
    let pre = count.pre.load();
    count.post.store_if(pre.is_above(0), pre * 2);
    count.pre += 1;
}

struct Doubler(Mutex<std::collections::BTreeSet<&'static str>>);

impl Kernel<Tally> for Doubler {
    #[inline(always)]
    fn run<W: Width>(&self, mut tally: FieldProxy<Tally, W>) {
        let name = std::any::type_name::<W>().split('<').next().unwrap();
        self.0
            .lock()
            .unwrap()
            .insert(name.rsplit("::").next().unwrap());
        double_if_positive(&mut tally.count);
    }
}

#[test]
fn one_kernel_gives_the_same_result_at_all_three_widths() {
    let kernel = Doubler(Mutex::default());
    for simd in Simd::supported() {
        let mut world = World::builder().simd(simd).build().unwrap();
        let handles = world.spawn_batch((-5..35).map(tally)).unwrap();
        world.set_flags(handles[20], Flags::ACTIVE, false).unwrap();
        world.step();
        world.sweep(&kernel);
        for (handle, pre) in handles.into_iter().zip(-5..) {
            let expected = if pre == 15 {
                tally(pre).count
            } else {
                Count {
                    pre: pre + 1,
                    post: pre.max(0) * 2,
                }
            };
            assert_eq!(world.get(handle).unwrap().count, expected, "{simd}");
            assert_eq!(
                world.flags(handle).unwrap().contains(Flags::DIRTIED_FRAME),
                pre != 15
            );
        }
    }
    assert!(
        kernel
            .0
            .into_inner()
            .unwrap()
            .into_iter()
            .eq(["Scalar", "Wide", "WideMask"])
    );
}

#[test]
fn a_scalar_proxy_reads_like_the_struct() {
    let mut world = world(1);
    let handle = world.spawn(Mote::default()).unwrap();
    let mut mote = world.proxy(handle).unwrap();
    mote.transform.position += Vec3::ONE;
    mote.transform.position.y *= fx!(3);
    mote.count.pre.set(4);
    double_if_positive(&mut mote.count);
    assert_eq!(
        mote.transform.position.get(),
        Vec3::new(fx!(1), fx!(3), fx!(1))
    );
    assert_eq!(world.get(handle).unwrap().count, Count { pre: 5, post: 8 });
}

#[test]
#[should_panic = "`Mote.serial` cannot be written: it is Static"]
fn a_proxy_refuses_to_change_static_data() {
    let mut world = world(1);
    let handle = world.spawn(Mote::default()).unwrap();
    world.proxy(handle).unwrap().serial.0.set(1);
}
