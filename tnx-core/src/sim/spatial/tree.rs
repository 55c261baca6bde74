//! A bounding tree over a list of spheres, with 16 children to a node: one or two registers.
//!
//! A child keeps the box of its centres apart from its largest radius, so a huge hitbox widens
//! only the nodes above it, and a clump of overlapping ones still divides.

use super::{Region, Sphere};
use crate::lanes::{Isa, LaneTask, Simd, Word, dispatch, set_bits};

pub(super) const FAN_OUT: usize = 16;
/// The builder makes no deeper tree.
pub(super) const MAX_HEIGHT: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub low: [[u32; FAN_OUT]; 3],
    pub high: [[u32; FAN_OUT]; 3],
    pub radius: [u32; FAN_OUT],
    /// A leaf's first place in `Tree::order`, or the number of a node.
    pub start: [u32; FAN_OUT],
    /// A leaf's size, or zero for a node.
    pub count: [u8; FAN_OUT],
    pub children: u32,
}

impl Node {
    /// One bit for each child that comes near enough to `region` on every axis.
    #[inline(always)]
    pub fn near<I: Isa>(&self, region: &Region) -> u32 {
        let mut far = 0;
        for register in 0..FAN_OUT / I::LANES {
            let lane = register * I::LANES;
            let mut gap = Word::<I>::zero();
            for axis in 0..3 {
                let low = Word::load(&self.low[axis][lane..]);
                let high = Word::load(&self.high[axis][lane..]);
                let start = low.max_signed(Word::splat(region.low[axis] as u32));
                let end = high.min_signed(Word::splat(region.high[axis] as u32));
                gap = gap.max(start.max_signed(end).wrapping_sub(end));
            }
            let reach = Word::load(&self.radius[lane..]).wrapping_add(Word::splat(region.radius));
            far |= reach.less(gap).bits() << lane;
        }
        !far & ((1 << self.children) - 1)
    }

    #[inline(always)]
    pub fn cover(&self, child: usize) -> Region {
        Region {
            low: [0, 1, 2].map(|axis| self.low[axis][child] as i32),
            high: [0, 1, 2].map(|axis| self.high[axis][child] as i32),
            radius: self.radius[child],
        }
    }
}

#[derive(Default)]
pub(super) struct Tree {
    /// The root is the last.
    pub nodes: Vec<Node>,
    /// The numbers of the spheres, leaf by leaf.
    pub order: Vec<u32>,
}

impl Tree {
    #[inline(always)]
    pub fn leaf(&self, node: &Node, child: usize) -> &[u32] {
        &self.order[node.start[child] as usize..][..usize::from(node.count[child])]
    }

    /// The median of the longest sides of a sample of leaves.
    pub fn usual_leaf_side(&self) -> u32 {
        let mut sides = [0; 32];
        let mut count = 0;
        let stride = self.nodes.len().div_ceil(sides.len()).max(1);
        for node in self.nodes.iter().step_by(stride) {
            // The fullest, as a leaf at the rim of a crowd is small.
            if let Some(child) = (0..FAN_OUT).max_by_key(|child| node.count[*child])
                && node.count[child] > 0
            {
                let Region { low, high, .. } = node.cover(child);
                sides[count] =
                    (0..3).fold(0, |side, axis| high[axis].abs_diff(low[axis]).max(side));
                count += 1;
            }
        }
        *sides[..count.max(1)].select_nth_unstable(count / 2).1
    }

    /// Calls `visit` with the number of each sphere that touches `region`, in no set order. A centre
    /// may be `slack` outside its box.
    pub fn touching(
        &self,
        simd: Simd,
        spheres: &[Sphere],
        region: &Region,
        slack: u32,
        visit: &mut dyn FnMut(u32),
    ) {
        struct Task<'a>(&'a Tree, &'a [Sphere], [Region; 2], &'a mut dyn FnMut(u32));

        impl LaneTask for Task<'_> {
            type Output = ();

            #[inline(always)]
            fn run<I: Isa>(self) {
                let Task(tree, spheres, [region, wide], visit) = self;
                let mut path = [(0, 0); MAX_HEIGHT];
                let mut depth = 0;
                let mut at = tree.nodes.len() as u32 - 1;
                let mut near = tree.nodes[at as usize].near::<I>(&wide);
                while near != 0 || depth > 0 {
                    if near == 0 {
                        depth -= 1;
                        (at, near) = path[depth];
                    }
                    let node = &tree.nodes[at as usize];
                    let child = near.trailing_zeros() as usize % FAN_OUT;
                    near &= near - 1;
                    if node.count[child] == 0 {
                        path[depth] = (at, near);
                        depth += usize::from(near != 0);
                        at = node.start[child];
                        near = tree.nodes[at as usize].near::<I>(&wide);
                        continue;
                    }
                    // No branch on a test, so that a leaf's cache misses overlap.
                    let leaf = tree.leaf(node, child);
                    let mut touched = 0;
                    for (place, item) in leaf.iter().enumerate() {
                        touched |= u64::from(region.touches(spheres[*item as usize])) << place;
                    }
                    for place in set_bits(touched) {
                        visit(leaf[place]);
                    }
                }
            }
        }

        let regions = [*region, region.widened(slack)];
        dispatch(simd, Task(self, spheres, regions, visit));
    }
}
