//! Numbers that differ from one entity to the next: gradients and random ranges, in integers only.

use super::names;
use super::names::same;
use super::node::{Checked, Node};
use crate::Rng;

const AXES: [&str; 4] = ["x", "y", "z", "index"];

/// Where one number comes from.
#[derive(Clone)]
pub(super) enum Blend {
    Constant(i128),
    /// Either end may be drawn. Blends with one `stream` draw the same fraction of their ranges.
    Random {
        ends: [i128; 2],
        stream: u32,
    },
    /// Evenly spaced stops along one of [`AXES`].
    Gradient {
        stops: Vec<i128>,
        axis: usize,
    },
}

impl Blend {
    pub fn at(&self, cell: &Cell) -> i128 {
        match *self {
            Self::Constant(value) => value,
            Self::Random { ends, stream } => {
                let [from, to] = ends;
                let mut rng = Rng::fork(cell.rng, stream);
                let fraction = u128::from(rng.next_u32()) << 32 | u128::from(rng.next_u32());
                let distance = (fraction * (from.abs_diff(to) + 1)) >> 64;
                from + (to - from).signum() * distance as i128
            }
            Self::Gradient { ref stops, axis } => {
                let gaps = i128::from(cell.count[axis] - 1).max(1);
                let scaled = i128::from(cell.place[axis]) * (stops.len() as i128 - 1);
                let stop = (scaled / gaps) as usize;
                let from = stops[stop];
                let to = stops[(stop + 1).min(stops.len() - 1)];
                from + (2 * (to - from) * (scaled % gaps) + gaps).div_euclid(2 * gaps)
            }
        }
    }

    /// The values between which every result lies.
    pub fn extremes(&self) -> &[i128] {
        match self {
            Self::Constant(value) => std::slice::from_ref(value),
            Self::Random { ends, .. } => ends,
            Self::Gradient { stops, .. } => stops,
        }
    }
}

/// `{ random = [from, to] }` or `{ gradient = [stops], along = "x" }`, with its values still unread.
pub(super) struct Variation<'a> {
    pub values: Vec<Node<'a>>,
    axis: Option<usize>,
}

impl<'a> Variation<'a> {
    pub const KEYS: [&'static str; 3] = ["random", "gradient", "along"];
    const MAX_STOPS: usize = 256;

    /// Whether a table is meant as a variation, where it could also hold axes.
    pub fn is_meant(node: Node<'_>) -> bool {
        let keys = node.value.as_table().into_iter().flat_map(|t| t.keys());
        let mut keys = keys.map(|key| key.get_ref());
        keys.any(|key| Self::KEYS.iter().any(|known| same(known, key)))
    }

    pub fn read(node: Node<'a>) -> Checked<Self> {
        let (values, axis) = match node.settings(Self::KEYS)? {
            [Some(random), None, None] => {
                let ends = random.exactly::<2>();
                let ends = ends.ok_or_else(|| random.expected("a list of two ends"))?;
                (ends.into(), None)
            }
            [None, Some(gradient), along] => {
                let stops = gradient.items().unwrap_or_default();
                if !(2..=Self::MAX_STOPS).contains(&stops.len()) {
                    let wanted = format!("a list of 2 to {} stops", Self::MAX_STOPS);
                    return Err(gradient.expected(&wanted));
                }
                (stops, Some(along.map_or(Ok(AXES.len() - 1), axis)?))
            }
            _ => {
                return Err(node.fault(
                    "to vary a value, write either `{ random = [from, to] }` or `{ gradient = [from, to], along = \"x\" }`",
                ));
            }
        };
        let key = node.key;
        let values = values.into_iter().map(|value| Node { key, ..value });
        Ok(Self {
            values: values.collect(),
            axis,
        })
    }

    /// One blend for each of the `N` numbers in a value.
    pub fn blends<const N: usize>(
        &self,
        streams: [u32; N],
        read: impl Fn(Node<'a>) -> Checked<[i128; N]>,
    ) -> Checked<[Blend; N]> {
        let values = self.values.iter().copied().map(read);
        let values = values.collect::<Checked<Vec<_>>>()?;
        Ok(std::array::from_fn(|part| match self.axis {
            None => Blend::Random {
                ends: [values[0][part], values[1][part]],
                stream: streams[part],
            },
            Some(axis) => Blend::Gradient {
                stops: values.iter().map(|value| value[part]).collect(),
                axis,
            },
        }))
    }
}

fn axis(node: Node<'_>) -> Checked<usize> {
    let name = node.text("an axis such as \"x\"")?;
    let found = AXES.iter().position(|axis| same(axis, name));
    found.ok_or_else(|| node.fault(names::unknown("there is no axis", name, AXES)))
}

/// A value of `N` numbers that vary together, or not at all.
pub(super) fn blends<'a, const N: usize>(
    node: Node<'a>,
    stream: u32,
    read: impl Fn(Node<'a>) -> Checked<[i128; N]>,
) -> Checked<[Blend; N]> {
    if node.is_table() {
        Variation::read(node)?.blends([stream; N], read)
    } else {
        Ok(read(node)?.map(Blend::Constant))
    }
}

/// One entity of an entry.
pub(super) struct Cell {
    /// Along X, Y and Z, and then among all cells.
    pub place: [u32; 4],
    pub count: [u32; 4],
    pub rng: Rng,
}
