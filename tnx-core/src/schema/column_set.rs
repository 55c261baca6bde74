//! A set of an entity's columns that is built at compile time, so that tests of it fold away.

use super::Shape;
use crate::base::text::same_text;

/// The most 32-bit words that an entity, an event or a shared value may hold.
pub const MAX_WORDS: usize = 1024;

/// A set of column numbers below [`MAX_WORDS`].
#[derive(Clone, Copy, Debug)]
pub struct ColumnSet([u64; MAX_WORDS / 64]);

impl ColumnSet {
    pub(crate) const EMPTY: Self = Self([0; MAX_WORDS / 64]);

    pub(crate) const fn with(mut self, first: usize, count: usize) -> Self {
        let mut column = first;
        while column < first + count && column < MAX_WORDS {
            self.0[column / 64] |= 1 << (column % 64);
            column += 1;
        }
        self
    }

    /// The columns under each of `paths` in a value of `shape`, leaving out any part of more than
    /// `most` columns.
    pub(crate) const fn under(shape: &Shape, mut paths: &[&[&str]], most: usize) -> Self {
        let mut set = Self::EMPTY;
        while let [path, rest @ ..] = paths {
            let (first, count) = span(shape, path);
            if count <= most {
                set = set.with(first, count);
            }
            paths = rest;
        }
        set
    }

    #[inline(always)]
    pub(crate) const fn contains(&self, column: usize) -> bool {
        self.0[column / 64 % self.0.len()] >> (column % 64) & 1 != 0
    }
}

/// The first column and the number of columns of the member at `path`, as far as that can be followed.
const fn span(shape: &Shape, path: &[&str]) -> (usize, usize) {
    match (shape, path) {
        (Shape::Struct(parts), [name, rest @ ..]) => {
            let mut members = parts.members;
            let mut first = 0;
            while let [member, later @ ..] = members {
                if same_text(member.name, name) {
                    let (within, count) = span(member.shape, rest);
                    return (first + within, count);
                }
                (members, first) = (later, first + member.shape.words());
            }
            // It may be a field of what this dereferences to.
            (0, shape.words())
        }
        (Shape::Vec3, [axis]) if matches!(axis.as_bytes(), [b'x'..=b'z']) => {
            ((axis.as_bytes()[0] - b'x') as usize, 1)
        }
        _ => (0, shape.words()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Field, Transform};

    #[test]
    fn paths_name_the_columns_under_them() {
        let columns = |paths, most| {
            let set = ColumnSet::under(Transform::SHAPE, paths, most);
            (0..MAX_WORDS)
                .filter(|column| set.contains(*column))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            columns(&[&["position", "y"], &["rotation"]], 4),
            [1, 3, 4, 5, 6]
        );
        assert_eq!(columns(&[&[], &["position"], &["missing"]], 4), [0, 1, 2]);
    }
}
