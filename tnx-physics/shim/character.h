// The character controller. A character is a kinematic body, so that rays, sensors and other
// characters find it. The controller is made anew for each move, so it holds no state of its own.
#pragma once

struct CharacterSpec {
    Float3 walk;
    float jump, max_slope, step_height, mass, strength, gravity_scale;
};

struct CharacterState {
    // What it stood on before the move. Zeros are nothing.
    Entity last_ground;
    // The velocity that is left of pushes, and the upward speed from jumps and gravity.
    Float3 drift;
    float rise;
    // Its velocity in the last move, and then in this one. After the move: the radians that its ground has turned it by, and that ground.
    Float3 velocity;
    float turn;
    uint32 ground;
    // The body that takes it along in this step, and how far.
    uint32 carrier;
    Float3 carried;
    // If that is dynamic, and so may go elsewhere: its place in that one's frame.
    Float3 seat;
    bool is_seated;
};

inline Vec3 foot_of(const Body &character, Vec3Arg center) { return center + Vec3::sAxisY() * character.GetShape()->GetLocalBounds().mMin.GetY(); }

inline void shift(System &system, Body &body, Vec3Arg way) {
    if (way == Vec3::sZero()) return;
    system.bodies().SetPosition(body.GetID(), body.GetPosition() + way, EActivation::DontActivate);
    system.wake(body);
}

class Controller {
public:
    Controller(System &system, Body &own, const CharacterSpec &spec)
        : system(system), rules(*system.rules), own(own), spec(spec), dt(system.dt), min_up(Cos(spec.max_slope)),
          gravity(spec.gravity_scale * system.jolt.GetGravity().GetY()), mover(system, own, min_up) {}

    void move(CharacterState &state) {
        constexpr float TERMINAL_SPEED = 100;
        const Vec3 start = mover.place.center;
        const bool was_grounded = state.last_ground != Entity{};
        mover.ground = state.last_ground;
        mover.recover();
        was_carried_at = level(Vec3(state.velocity) - Vec3(spec.walk) - Vec3(state.drift));
        // The ground may have sunk in the step since the last move.
        std::optional<Support> ground = was_grounded ? follow_ground() : support(false);
        auto lifts_off = [&](const Support &from, float rise) { return rise > 0 && rise - carried_by(from).GetY() / dt > 0.1f; };
        if (ground && !was_grounded && lifts_off(*ground, state.rise)) ground.reset();

        // This comes before it pushes anything, which the step may yet undo.
        const bool is_carried = ground && is_carrier(*ground), had_ground = ground.has_value();
        const Vec3 carried = is_carried ? carried_by(*ground) : Vec3::sZero();
        const Body *carrier = is_carried ? ground->contact.body : nullptr;
        const bool is_turned = is_carried && !is_small(*carrier);
        state.turn = is_turned ? carrier->GetAngularVelocity().GetY() * dt : 0;
        const bool jumps = ground && spec.jump > 0;
        float rise = jumps ? spec.jump : ground ? 0 : state.rise;
        // On the ground, gravity would only slide it down slopes.
        if (!ground || jumps) rise = Clamp(rise + gravity * dt, -TERMINAL_SPEED, TERMINAL_SPEED);
        Vec3 drift(state.drift);
        const Vec3 velocity = Vec3(spec.walk) + drift + up * rise;
        if (ground && velocity.GetY() <= 0) {
            ground = walk(level(velocity) * dt, *ground);
        } else {
            mover.slide(velocity * dt, [&](const Contact &contact) { return is_steep(contact); });
            push_loose_bodies(velocity);
            ground = jumps ? std::nullopt : support(false);
            if (ground && lifts_off(*ground, velocity.GetY())) ground.reset();
        }
        for (const Contact &contact : mover.contacts(0)) {
            if (contact.gap > NEAR) continue;
            if (contact.normal.GetY() < -0.7f) rise = std::min(rise, 0.0f);
            Vec3 out = level(contact.normal).NormalizedOr(Vec3::sZero());
            if (is_steep(contact) && !contact.body->IsDynamic() && !ground == !had_ground)
                drift -= out * std::min(drift.Dot(out) - (ground ? 0 : std::min(contact.body->GetPointVelocity(contact.point).Dot(out), 0.0f)), 0.0f);
        }

        if (ground) {
            const Contact &contact = ground->contact;
            // On landing it is left with what it has over the ground.
            const Vec3 its = had_ground ? Vec3::sZero() : level(contact.body->GetPointVelocity(contact.point));
            if (drift.Dot(its) > 0) drift -= its * std::min(1.0f, drift.Dot(its) / its.LengthSq());
            float loss = friction_of(rules.of(own), rules.slots[contact.part]) * std::abs(gravity) * dt;
            drift *= drift.Length() > loss ? 1 - loss / drift.Length() : 0;
            if (contact.body->IsDynamic() && spec.mass > 0 && gravity < 0) weigh_on(contact);
        } else {
            drift += level(carried) / dt;
        }
        const Vec3 way = mover.place.center - start;
        state.drift = plain(drift), state.rise = rise + carried.GetY() / dt;
        state.velocity = plain(way / dt), state.ground = ground ? ground->contact.part : NO_BODY;
        state.carrier = is_carried ? carrier->GetID().GetIndex() : NO_BODY, state.carried = plain(carried);
        state.is_seated = is_turned && ground && carrier->IsDynamic();
        if (state.is_seated) state.seat = plain(carrier->GetInverseCenterOfMassTransform() * foot_of(own, mover.place.center));
        shift(system, own, way);
    }

private:
    using Contact = Mover::Contact;

    // It stands on what is within `NEAR`, and a step may be `EXCESS` over its height.
    static constexpr float NEAR = 0.005f, EXCESS = 0.002f;

    struct Support {
        Contact contact;
        // How high the ground is.
        float height;
        // Whether it rests with its rounded foot on the edge of a step.
        bool is_ledge = false;
        // The way along the crease, if it is wedged between steep slopes.
        std::optional<Vec3> crease;
    };

    bool is_steep(const Contact &contact) const { return contact.normal.GetY() < min_up; }

    // The surface that can be stood on just past a contact: the top of a step, if that is with its edge.
    std::optional<Spot> tread(const Contact &contact) const {
        const Vec3 in = -level(contact.normal).NormalizedOr(Vec3::sZero());
        // The second is for a bevelled edge.
        for (float past : {0.005f, 0.1f}) {
            float above = 0.06f + past;
            std::optional<Spot> spot = mover.probe({contact.point + in * past + up * above, up * -(above + 0.01f)});
            if (spot && spot->normal.GetY() >= min_up) return spot;
            if (contact.body->IsDynamic()) break;
        }
        return std::nullopt;
    }

    std::optional<Support> support(bool takes_ledges) {
        std::vector<Contact> near;
        for (const Contact &contact : mover.contacts(0))
            if (contact.gap < NEAR) near.push_back(contact);
        auto rank = [&](const Contact &contact) { return std::tuple(!is_steep(contact), !contact.body->IsDynamic(), contact.normal.GetY()); };
        std::stable_sort(near.begin(), near.end(), [&](const Contact &a, const Contact &b) { return rank(a) > rank(b); });
        for (const Contact &contact : near) {
            if (contact.normal.GetY() > 0.9999f) return Support{contact, contact.point.GetY()};
            if (is_steep(contact) && !(takes_ledges && contact.normal.GetY() > 0.01f)) continue;
            std::optional<Spot> top = tread(contact);
            if (top || !is_steep(contact)) return Support{contact, (top ? top->point : contact.point).GetY(), is_steep(contact)};
        }
        // Slopes that are too steep alone hold it if the way down between them is not.
        std::vector<HalfSpace> limits;
        for (const Contact &contact : near) limits.push_back({contact.normal, 0});
        if (near.size() < 2 || nearest_within(-up, limits, 1).LengthSq() > 1 - Square(min_up)) return std::nullopt;
        auto opposite = std::min_element(near.begin(), near.end(), [&](const Contact &a, const Contact &b) {
            return a.normal.Dot(near[0].normal) < b.normal.Dot(near[0].normal);
        });
        Vec3 crease = near[0].normal.Cross(opposite->normal).NormalizedOr(Vec3::sZero());
        return Support{near[0], near[0].point.GetY(), false, level(crease).Length() >= min_up ? crease : Vec3::sZero()};
    }

    // What it stands on, after going down by up to a step if it has to.
    std::optional<Support> follow_ground() {
        if (std::optional<Support> ground = support(true)) return ground;
        const Mover::Place before = mover.place;
        const float depth = std::max(spec.step_height, 0.1f) + 2 * EXCESS;
        mover.go(-up * depth);
        std::optional<Support> ground = support(true);
        // It goes round the edge of a stair, but falls from that of a cliff.
        if (ground && ground->is_ledge) {
            Vec3 from = level(mover.place.center) + up * (ground->height - EXCESS), to = from - up * depth;
            std::vector<const Body *> below = system.broad_phase->within(AABox(to, from));
            erase_where(below, [&](const Body *body) { return body->IsSensor() || !rules.allows(own, *body); });
            if (!first_spot(below, {from, to - from})) ground.reset();
        }
        if (!ground) mover.place = before;
        return ground;
    }

    std::optional<Support> walk(Vec3 way, const Support &ground) {
        if (ground.crease) way = *ground.crease * ground.crease->Dot(way);
        const float highest = ground.height + spec.step_height + EXCESS;
        bool is_blocked = false;
        auto is_wall = [&](const Contact &contact) {
            if (ground.crease && std::abs(contact.normal.Dot(*ground.crease)) < 0.02f) return false;
            if (is_steep(contact)) return true;
            // A round foot would ride up an edge that is too high, as it does a slope.
            std::optional<Spot> top = contact.point.GetY() + 0.05f > highest ? tread(contact) : std::nullopt;
            return top && top->point.GetY() > highest && top->normal.Dot(contact.normal) < 0.998f;
        };
        const Mover::Place start = mover.place;
        auto progress = [&] { return level(mover.place.center - start.center).Dot(way); };
        mover.slide(way, is_wall);
        push_loose_bodies(way / dt);
        for (const Contact &contact : mover.contacts(0)) is_blocked |= contact.gap < NEAR && is_steep(contact) && contact.normal.Dot(way) < 0;
        const float along_ground = progress();
        if (!is_blocked || spec.step_height <= 0 || along_ground > 0.999f * way.LengthSq()) return follow_ground();

        // Up, the same way forward, and down: so a step is never quicker than level ground.
        const Mover::Place stopped = mover.place;
        mover.place = start;
        const float foot = foot_of(own, start.center).GetY() - Mover::PADDING;
        mover.go(up * (std::max(highest - foot, spec.step_height) + NEAR));
        mover.slide(level(way), [&](const Contact &contact) { return is_steep(contact); });
        if (progress() > along_ground + 0.001f * way.LengthSq()) {
            mover.go(up * (start.center.GetY() - mover.place.center.GetY() - NEAR));
            std::optional<Support> landed = support(true);
            if (landed && landed->height <= highest) return landed;
        }
        mover.place = stopped;
        return follow_ground();
    }

    // Pushes the dynamic bodies that it walks into, and reports all that it touches.
    void push_loose_bodies(Vec3Arg velocity) {
        const uint32 index = own.GetID().GetIndex();
        for (const Contact &contact : mover.contacts(0)) {
            const Body &body = *contact.body;
            if (!body.IsDynamic() || contact.gap > NEAR) continue;
            const Vec3 in = -contact.normal;
            const float own_speed = velocity.Dot(in), its_speed = body.GetPointVelocity(contact.point).Dot(in);
            if (rules.of(own).reports || rules.slots[contact.part].reports)
                system.other_touches.push_back(Touch::of(index, contact.part, contact.point, in, own_speed - its_speed));
            if (own_speed <= 1.0e-4f || !is_steep(contact) || own_speed <= its_speed) continue;
            // What flies at it is stopped by its body, in the step, with the bounce that is due.
            if (its_speed < -1) continue;
            float give = yield_of(body, contact.point - body.GetCenterOfMassPosition(), in);
            Vec3 impulse = in * std::min((own_speed - its_speed) / give, spec.strength * dt);
            // Its weight is the only push downward.
            impulse.SetY(std::max(impulse.GetY(), 0.0f));
            if (impulse != Vec3::sZero()) system.bodies().AddImpulse(body.GetID(), impulse, contact.point);
        }
    }

    // Whether a loose body is no wider than the character. Its tumbling then means nothing underfoot.
    bool is_small(const Body &body) const {
        return body.IsDynamic() && level(body.GetWorldSpaceBounds().GetSize()).ReduceMax() <= level(own.GetWorldSpaceBounds().GetSize()).ReduceMax();
    }

    // All its weight on the edge of a small, light body would shoot that away.
    void weigh_on(const Contact &contact) {
        const Body &body = *contact.body;
        const float mass = is_small(body) ? std::min(spec.mass, 10 / body.GetMotionProperties()->GetInverseMass()) : spec.mass;
        system.bodies().AddImpulse(body.GetID(), up * (mass * gravity * dt), is_small(body) ? body.GetCenterOfMassPosition() : contact.point);
    }

    // A loose body carries it only from the second step on, and a small one only if it keeps pace. So one
    // that flies by under its feet, or that it has kicked, does not.
    bool is_carrier(const Support &ground) const {
        const Body &body = *ground.contact.body;
        if (is_small(body) && !level(body.GetLinearVelocity()).IsClose(was_carried_at, 1)) return false;
        return body.IsActive() && (body.IsKinematic() || rules.slots[ground.contact.part].entity == mover.ground);
    }

    // How far the coming step moves the ground under it.
    Vec3 carried_by(const Support &ground) const {
        const Body &body = *ground.contact.body;
        if (!is_carrier(ground)) return Vec3::sZero();
        Vec3 arm = foot_of(own, mover.place.center) - body.GetCenterOfMassPosition(), spin = is_small(body) ? Vec3::sZero() : body.GetAngularVelocity();
        float rate = spin.Length();
        return body.GetLinearVelocity() * dt + (rate > 1.0e-6f ? Quat::sRotation(spin / rate, rate * dt) * arm - arm : Vec3::sZero());
    }

    System &system;
    const Rules &rules;
    Body &own;
    const CharacterSpec &spec;
    const Vec3 up = Vec3::sAxisY();
    const float dt, min_up, gravity;
    Mover mover;
    Vec3 was_carried_at;
};

TNX_API void tnx_walk(System *system, uint32 index, const CharacterSpec *spec, CharacterState *state) noexcept {
    if (Body *body = system->find(index)) Controller(*system, *body, *spec).move(*state);
}

// Takes a character along with its ground. That moves only in the step, so until then it would be in the way.
TNX_API void tnx_carry(System *system, uint32 index, CharacterState *state) noexcept {
    Body *body = system->find(index);
    const Body *carrier = system->find(state->carrier);
    if (body == nullptr || carrier == nullptr) return;
    Mover mover(*system, *body, 1);
    mover.ignore_riding(system->rules->of(*carrier).family);
    mover.slide(Vec3(state->carried), [](const Mover::Contact &) { return false; });
    const Vec3 way = mover.place.center - body->GetCenterOfMassPosition();
    state->velocity = plain(Vec3(state->velocity) + way / system->dt);
    // What has held it back may not be gone through later.
    state->is_seated &= way.IsClose(Vec3(state->carried), 1.0e-6f);
    shift(*system, *body, way);
}

// After the step, takes it the rest of the way to where that has left its seat.
TNX_API void tnx_seat(System *system, uint32 index, const CharacterState *state) noexcept {
    Body *body = system->find(index);
    const Body *carrier = system->find(state->carrier);
    if (body == nullptr || carrier == nullptr) return;
    // More than its padding could take it into a wall.
    const Vec3 way = carrier->GetCenterOfMassTransform() * Vec3(state->seat) - foot_of(*body, body->GetCenterOfMassPosition());
    if (way.LengthSq() < Square(Mover::PADDING)) shift(*system, *body, way);
}
