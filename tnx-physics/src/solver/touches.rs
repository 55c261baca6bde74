//! Turns a step's contacts into beginnings and ends. Jolt forgets a contact when its bodies fall
//! asleep, so the state keeps its own list.

use super::step::Step;
use crate::events::{ContactBegan, ContactEnded, Report};
use crate::jolt::{NO_BODY, Touch, fixed, keep_hardest, vector};
use crate::state::{Body, State};

/// A pair's bodies, the one that asked for events first, and whether that has turned them round.
fn subjects(state: &State, [a, b]: [u32; 2]) -> Option<([&Body; 2], bool)> {
    let a = state.live(a)?;
    let b = state.live(b)?;
    let interest = |body: &Body| (body.declared.collider.sensor, body.declared.collider.events);
    Some(if interest(b) > interest(a) {
        ([b, a], true)
    } else {
        ([a, b], false)
    })
}

impl Step<'_> {
    /// `examined` are the bodies that were awake as the step began, and so have all their contacts
    /// among those `of_step`.
    pub(super) fn compare_touches(&mut self, examined: &[u32], of_step: &[Touch]) {
        let before = self.before;
        let mut touches = [of_step, self.system.take_other_touches()].concat();
        if touches.is_empty() && before.touching.is_empty() {
            return;
        }
        keep_hardest(&mut touches);
        let body_of = self.next.body_of_collider();
        let entities =
            |state: &State, pair: [u32; 2]| pair.map(|index| Some(state.live(index)?.entity));
        let mut touching = Vec::new();
        for &pair in &before.touching {
            let is_reported = touches
                .binary_search_by_key(&pair, |touch| touch.bodies)
                .is_ok();
            let was_examined = pair
                .iter()
                .map(|index| body_of(*index))
                .any(|body| body == NO_BODY || examined.binary_search(&body).is_ok());
            if entities(before, pair) == entities(&self.next, pair)
                && (is_reported || !was_examined)
            {
                touching.push(pair);
            } else if let Some((bodies, _)) = subjects(before, pair) {
                let [entity, other] = bodies.map(|body| body.entity);
                self.reports
                    .push(Report::Ended(ContactEnded { entity, other }));
            }
        }
        let lasting = touching.len();
        for touch in &touches {
            let is_new = touching[..lasting].binary_search(&touch.bodies).is_err();
            let Some((bodies, is_turned)) = subjects(&self.next, touch.bodies).filter(|_| is_new)
            else {
                continue;
            };
            let normal = vector(touch.normal);
            self.reports.push(Report::Began(ContactBegan {
                entity: bodies[0].entity,
                other: bodies[1].entity,
                point: vector(touch.point),
                normal: if is_turned { -normal } else { normal },
                speed: fixed(touch.speed.max(0.0)),
            }));
            touching.push(touch.bodies);
        }
        touching.sort_unstable();
        self.next.touching = touching;
    }
}
