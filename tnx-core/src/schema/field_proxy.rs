//! The proxy of one field.

use std::convert::identity;
use std::ops::{self, Deref, DerefMut};

use super::{Cursor, Field, Scalar, Shape, Width};
use crate::lanes::{Mask, Varying};
use crate::{Fixed32, Quat, Unit32, Vec3};

/// The columns of a `T`, for one entity or for a register of them.
///
/// It dereferences to the proxies of `T`'s members, so `mote.transform.position.x += step` reaches
/// one column. A store marks an entity dirty only if it changes the value.
///
/// # Panics
///
/// A store panics if it would change Static data, a local component in a tick, or simulation state
/// in Scalar Update. `update` returns an error in those cases instead.
pub struct FieldProxy<'a, T: Field, W: Width = Scalar> {
    at: Cursor<'a, W>,
    members: T::Proxy<'a, W>,
}

impl<'a, T: Field, W: Width> FieldProxy<'a, T, W> {
    #[inline(always)]
    pub(super) fn new(at: Cursor<'a, W>) -> Self {
        let members = T::proxy(at);
        Self { at, members }
    }

    /// The value of each lane.
    #[inline(always)]
    pub fn load(&self) -> Varying<T, W::Isa> {
        Varying(T::load(
            0,
            &mut identity(
                #[inline(always)]
                |word| self.at.load(word),
            ),
        ))
    }

    /// Stores a value for each lane.
    #[inline(always)]
    pub fn store(&mut self, value: Varying<T, W::Isa>) {
        self.store_if(Varying(Mask::all()), value);
    }

    /// Stores a value in the lanes where `condition` holds.
    #[inline(always)]
    pub fn store_if(&mut self, condition: Varying<bool, W::Isa>, value: Varying<T, W::Isa>) {
        let mask = condition.0 & self.at.mask();
        T::zip(
            &value.0,
            &value.0,
            0,
            &mut identity(
                #[inline(always)]
                |word, new, _| {
                    self.at.store(word, mask, new);
                    new
                },
            ),
        );
    }

    /// Stores one value in every lane.
    #[inline(always)]
    pub fn set(&mut self, value: T) {
        self.store(Varying::splat(value));
    }
}

impl<T: Field> FieldProxy<'_, T, Scalar> {
    /// The value.
    #[inline(always)]
    pub fn get(&self) -> T {
        self.load().lane(0)
    }
}

impl<'a, T: Field, const N: usize, W: Width> FieldProxy<'a, [T; N], W> {
    /// The proxy of one element.
    ///
    /// # Panics
    ///
    /// If `index` is out of range.
    #[inline(always)]
    pub fn at(&self, index: usize) -> FieldProxy<'a, T, W> {
        assert!(
            index < N,
            "index {index} is out of range for an array of {N}"
        );
        self.at.field(index * T::WORDS)
    }
}

impl<'a, T: Field, W: Width> Deref for FieldProxy<'a, T, W> {
    type Target = T::Proxy<'a, W>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.members
    }
}

impl<T: Field, W: Width> DerefMut for FieldProxy<'_, T, W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.members
    }
}

macro_rules! assign_operators {
    ($($assign:ident::$assign_method:ident by $operator:ident::$method:ident,)*) => {$(
        impl<T: Field, W: Width, Rhs> ops::$assign<Rhs> for FieldProxy<'_, T, W>
        where
            Varying<T, W::Isa>: ops::$operator<Rhs, Output = Varying<T, W::Isa>>,
        {
            #[inline(always)]
            fn $assign_method(&mut self, rhs: Rhs) {
                self.store(ops::$operator::$method(self.load(), rhs));
            }
        }
    )*};
}

assign_operators! {
    AddAssign::add_assign by Add::add,
    SubAssign::sub_assign by Sub::sub,
    MulAssign::mul_assign by Mul::mul,
    DivAssign::div_assign by Div::div,
}

impl<'a, W: Width> Cursor<'a, W> {
    /// The proxy of the value that starts `columns` further on.
    #[inline(always)]
    pub fn field<T: Field>(mut self, columns: usize) -> FieldProxy<'a, T, W> {
        self.column += columns;
        FieldProxy::new(self)
    }
}

macro_rules! vectors {
    ($($ty:ident as $proxy:ident of $element:ty { $($axis:ident: $column:literal),* })*) => {$(
        #[doc = concat!("The columns of a [`", stringify!($ty), "`].")]
        pub struct $proxy<'a, W: Width> {$(
            #[doc = concat!("The `", stringify!($axis), "` column.")]
            pub $axis: FieldProxy<'a, $element, W>,
        )*}

        impl Field for $ty {
            type Proxy<'a, W: Width> = $proxy<'a, W>;
            const SHAPE: &'static Shape = &Shape::$ty;

            #[inline(always)]
            fn proxy<W: Width>(at: Cursor<'_, W>) -> $proxy<'_, W> {
                $proxy { $($axis: at.field($column)),* }
            }
        }
    )*};
}

vectors! {
    Vec3 as Vec3Proxy of Fixed32 { x: 0, y: 1, z: 2 }
    Quat as QuatProxy of Unit32 { x: 0, y: 1, z: 2, w: 3 }
}
