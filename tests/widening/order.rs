//! Effects happen in plain Rust's order, and only for the entities that reach them.

use tnx::prelude::*;

use crate::oracle::agrees;
use crate::state::State;

agrees!(compound_assignment_orders_its_sides_by_type: Sides {
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.list[tick.random_range(0_u32, 4) as usize] += tick.random_range(0, 9);
        self.s.pairs[tick.random_range(0_u32, 3) as usize].1 += tick.random();
    }
});

agrees!(an_index_is_evaluated_before_its_array_is_read: Indices {
    #[wide]
    fn refill(&mut self) -> usize {
        self.s.list = [self.s.a; 4];
        self.s.small as usize % 4
    }

    fn pre_physics(&mut self, tick: &Tick) {
        self.s.b = self.s.list[self.refill()];
        self.s.flag = (tick.random()..fx!(1)).contains(&tick.random());
    }
});

agrees!(an_entity_that_returns_inside_an_operand_does_nothing_more: Operands {
    fn pre_physics(&mut self, tick: &Tick) {
        self.s.a = 100 / if self.s.b == 0 { return } else { self.s.b };
        tick.spawn(match self.s.maybe {
            Some(a) => Self { s: State { a, maybe: None, ..self.s } },
            None => return,
        });
    }
});

agrees!(a_skipped_operand_assigns_nothing: Skipped {
    fn pre_physics(&mut self) {
        let mut seen = 0;
        self.s.flag = self.s.flag && { seen += 1; seen } > self.s.b;
        self.s.a = seen;
    }
});
