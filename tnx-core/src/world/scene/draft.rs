//! A value in the making: its words, and the fields that can be filled only at its spawn.

use std::sync::Arc;

use super::blend::{Blend, Cell};
use crate::lanes::Lane;
use crate::schema::Shape;
use crate::{Angle, Fixed32, Fixed64, Quat, Rng, TurnRate};

/// A field that is made from one number or a few.
pub(super) struct Recipe {
    pub shape: &'static Shape,
    pub blends: Vec<Blend>,
}

impl Recipe {
    /// Writes the field, given a way to settle each blend.
    fn write(&self, words: &mut [u32], settle: impl Fn(&Blend) -> i128) {
        let part = |at: usize| settle(&self.blends[at]);
        let angle = |at| Angle::from_degrees(Fixed32::from_bits(part(at) as i32));
        let put = &mut |at: usize, word| words[at] = word;
        match self.shape {
            Shape::Angle => angle(0).to_words(0, put),
            Shape::TurnRate => {
                TurnRate::from_degrees(Fixed32::from_bits(part(0) as i32)).to_words(0, put);
            }
            Shape::Color => put(0, u32::from_le_bytes([0, 1, 2, 3].map(|at| part(at) as u8))),
            Shape::Float => put(
                0,
                Fixed64::from_bits(part(0) as i64).to_num::<f32>().to_bits(),
            ),
            Shape::Opaque { .. } => Rng::new(part(0) as u64).to_words(0, put),
            Shape::Quat => {
                let turned = Quat::from_rotation_y(angle(1))
                    * Quat::from_rotation_x(angle(0))
                    * Quat::from_rotation_z(angle(2));
                turned.to_words(0, put);
            }
            shape if shape.words() == 2 => (part(0) as u64).to_words(0, put),
            _ => put(0, part(0) as u32),
        }
    }
}

#[derive(Clone)]
pub(super) enum Late {
    Varied(Arc<Recipe>),
    /// A handle: the number of the scene's link that it follows.
    Link(usize),
}

#[derive(Clone)]
pub(super) struct Draft {
    pub words: Vec<u32>,
    /// Each with its first column.
    pub late: Vec<(usize, Late)>,
}

impl Draft {
    pub fn new(shape: &Shape) -> Self {
        let words = shape.default_words();
        let late = Vec::new();
        Self { words, late }
    }

    /// The words of a field that is about to be given anew, without what a prefab left for later.
    pub fn reset(&mut self, column: usize, shape: &Shape) -> &mut [u32] {
        let columns = column..column + shape.words();
        self.late.retain(|(first, _)| !columns.contains(first));
        &mut self.words[columns]
    }

    pub fn set(&mut self, column: usize, recipe: Recipe) {
        let words = self.reset(column, recipe.shape);
        if (recipe.blends.iter()).all(|blend| matches!(blend, Blend::Constant(_))) {
            recipe.write(words, |blend| blend.extremes()[0]);
        } else {
            self.late.push((column, Late::Varied(Arc::new(recipe))));
        }
    }

    /// The values between which a `Fixed32` column lies.
    pub fn extremes(&self, column: usize) -> Vec<i128> {
        match self.late.iter().find(|(first, _)| *first == column) {
            Some((_, Late::Varied(recipe))) => recipe.blends[0].extremes().to_vec(),
            _ => vec![i128::from(self.words[column] as i32)],
        }
    }

    /// Writes the value of one cell, all but its links.
    pub fn write(&self, cell: &Cell, words: &mut Vec<u32>) {
        words.clone_from(&self.words);
        for (column, late) in &self.late {
            if let Late::Varied(recipe) = late {
                recipe.write(&mut words[*column..], |blend| blend.at(cell));
            }
        }
    }

    /// The first column and the number of each link.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        self.late.iter().filter_map(|(column, late)| match late {
            Late::Link(link) => Some((*column, *link)),
            Late::Varied(_) => None,
        })
    }
}
