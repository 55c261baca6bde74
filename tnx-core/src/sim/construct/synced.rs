//! Constructs as the authority reaches them: their `SyncVar`s and `SyncList`s.

use super::pool::ConstructPool;
use super::{Constructs, Values};
use crate::schema::FieldPath;
use crate::sim::synced::{Synced, SyncedVisitor};

/// A construct that has a `SyncVar` or a `SyncList`, itself or in a part.
pub(crate) struct Networked<'a> {
    pub type_name: &'static str,
    /// Its type's key, its slot and its generation.
    pub id: [u32; 3],
    /// Whether the next capture takes it.
    pub marked: &'a mut bool,
    values: &'a mut dyn Values,
}

impl Networked<'_> {
    /// Visits those fields in declaration order.
    pub fn fields(&mut self, visit: SyncedVisitor<'_>) {
        self.values.visit_synced(self.id[1] as usize, visit);
    }
}

impl ConstructPool {
    fn networked(&mut self, at: usize) -> Option<Networked<'_>> {
        let slot = self.slots.get_mut(at).filter(|slot| slot.generation != 0)?;
        Some(Networked {
            type_name: self.info.name,
            id: [self.info.key, at as u32, slot.generation],
            marked: &mut slot.marked,
            values: self.values.any_mut(),
        })
    }
}

/// Takes a construct's id, the place of a field among its synced ones, its path, and the field.
type FieldReader<'a> = &'a mut dyn FnMut([u32; 3], u32, &FieldPath<'_>, &dyn Synced);

impl Constructs {
    pub fn read_networked(&self, visit: FieldReader<'_>) {
        for pool in self.pools.iter().filter(|pool| pool.info.is_networked) {
            for (slot, generation) in pool.living() {
                let id = [pool.info.key, slot as u32, generation];
                let mut next = 0;
                pool.values.any().read_synced(slot, &mut |path, field| {
                    visit(id, next, path, field);
                    next += 1;
                });
            }
        }
    }

    pub fn each_networked(&mut self, mut visit: impl FnMut(Networked<'_>)) {
        let pools = self.pools.iter_mut();
        for pool in pools.filter(|pool| pool.info.is_networked) {
            for at in 0..pool.slots.len() {
                pool.networked(at).map(&mut visit);
            }
        }
    }

    pub fn networked(&mut self, id: [u32; 3]) -> Option<Networked<'_>> {
        let mut pools = self.pools.iter_mut();
        let pool = pools.find(|pool| pool.info.key == id[0])?;
        let found = pool.networked(id[1] as usize);
        found.filter(|found| found.id == id)
    }
}
