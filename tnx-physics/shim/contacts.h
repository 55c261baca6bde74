// Sees each contact of a step before the solver does: mends it, gives it its surface, and reports it.
// Jolt calls this from any thread.
#pragma once

struct Touch {
    // The colliders, the lower first.
    uint32 bodies[2];
    Float3 point, normal;
    float speed;

    // The normal points from `a` to `b`.
    static Touch of(uint32 a, uint32 b, Vec3Arg point, Vec3Arg normal, float speed) {
        return {{std::min(a, b), std::max(a, b)}, plain(point), plain(a < b ? normal : -normal), speed};
    }
};

class Contacts final : public ContactListener {
public:
    std::vector<Touch> touches;
    // Those that sweeps have found, by their bodies. An earlier hit may yet undo one.
    std::vector<std::pair<std::pair<BodyID, BodyID>, Touch>> swept_touches;
    // Those of sensors take room in the cache, but Jolt counts only the others.
    std::atomic<uint32> sensor_manifolds{0};
    // Counts steps, for `Slot::awake_in`.
    uint32 step = 0;

    Contacts(const Rules &rules, const OrderedBroadPhase &broad_phase, float dt, Vec3Arg gravity)
        : rules(rules), broad_phase(broad_phase), dt(dt), gravity(gravity) {}

private:
    ValidateResult OnContactValidate(const Body &a, const Body &b, RVec3Arg base, const CollideShapeResult &hit) override {
        const Slot &first = rules.of(a), &second = rules.of(b);
        const bool has_parts = first.has_parts || second.has_parts, is_solid = !a.IsSensor() && !b.IsSensor();
        const bool has_cylinder = is_solid && (first.has_cylinder || second.has_cylinder);
        // Seams between loose bodies are left, as they would cost every stack dearly.
        auto is_compound = [](const Body &body) { return body.GetShape()->GetType() != EShapeType::Convex; };
        const bool on_b = is_solid && (!b.IsDynamic() || is_compound(b)), on_a = is_solid && b.IsDynamic() && is_compound(a);
        if (!has_parts && !has_cylinder && !on_a && !on_b) return ValidateResult::AcceptAllContactsForThisBodyPair;
        if (has_parts && !rules.slots[rules.part(a, hit.mSubShapeID1)].layers.meets(rules.slots[rules.part(b, hit.mSubShapeID2)].layers))
            return ValidateResult::RejectContact;
        if (!is_solid) return ValidateResult::AcceptContact;

        // The hit is a variable of the caller's, which reads it after this.
        auto &mended = const_cast<CollideShapeResult &>(hit);
        const TransformedShape one = leaf_of(a.GetTransformedShape(), hit.mSubShapeID1), two = leaf_of(b.GetTransformedShape(), hit.mSubShapeID2);
        if (broad_phase.is_sweeping()) {
            // A sweep that goes into a surface has met it before any seam.
            Vec3 travel = a.GetLinearVelocity() * (dt * static_cast<const ShapeCastResult &>(hit).mFraction);
            return on_b && surface_at(a, one, b, two, hit, base, travel) ? ValidateResult::RejectContact : ValidateResult::AcceptContact;
        }
        if (auto surface = on_b ? surface_at(a, one, b, two, hit, base, Vec3::sZero()) : std::nullopt) {
            move_hit_to(*surface, one, two, base, mended);
            return ValidateResult::AcceptContact;
        }
        if (on_a) {
            CollideShapeResult turned = hit.Reversed();
            if (auto surface = surface_at(b, two, a, one, turned, base, Vec3::sZero())) {
                move_hit_to(*surface, two, one, base, turned);
                mended = turned.Reversed();
                return ValidateResult::AcceptContact;
            }
        }
        if (has_cylinder) {
            Vec3 normal = hit.mPenetrationAxis.Normalized();
            fit_cylinder_face(one, normal, base, mended.mShape1Face);
            fit_cylinder_face(two, -normal, base, mended.mShape2Face);
        }
        return ValidateResult::AcceptContact;
    }

    // The surface that a hit should be with, if it is with a seam of `ground`. The mover has come by `travel`.
    std::optional<Spot> surface_at(const Body &mover, const TransformedShape &leaf, const Body &ground, const TransformedShape &piece,
                                   const CollideShapeResult &hit, Vec3Arg base, Vec3Arg travel) const {
        const Seam seam(piece, hit, base, leaf.mShapePositionCOM + travel, mover.GetLinearVelocity() - ground.GetLinearVelocity());
        return seam.surface([&](const RRayCast &ray) { return ground_on(ray, mover, ground, travel); });
    }

    // Only bodies whose bounds meet the mover's count, since a correction knows that those may matter to it.
    std::optional<Spot> ground_on(const RRayCast &ray, const Body &mover, const Body &ground, Vec3Arg travel) const {
        AABox around = mover.GetWorldSpaceBounds();
        around.Translate(travel);
        around.ExpandBy(Vec3::sReplicate(0.015f));
        std::vector<const Body *> bodies = broad_phase.within(AABox::sFromTwoPoints(ray.mOrigin, ray.GetPointOnRay(1)));
        auto is_left_out = [&](const Body *body) {
            return body == &ground || body->IsDynamic() || body->IsSensor() || !around.Overlaps(body->GetWorldSpaceBounds()) || !rules.allows(mover, *body);
        };
        erase_where(bodies, is_left_out);
        bodies.push_back(&ground);
        return first_spot(bodies, ray);
    }

    // The velocity that this step has already given a body.
    Vec3 gained(const Body &body) const {
        if (!body.IsDynamic() || rules.of(body).awake_in != step) return Vec3::sZero();
        const MotionProperties &motion = *body.GetMotionProperties();
        return dt * (motion.GetGravityFactor() * gravity + motion.GetInverseMass() * body.GetAccumulatedForce());
    }

    void OnContactAdded(const Body &a, const Body &b, const ContactManifold &manifold, ContactSettings &settings) override {
        const uint32 first = rules.part(a, manifold.mSubShapeID1), second = rules.part(b, manifold.mSubShapeID2);
        const Slot &one = rules.slots[first], &two = rules.slots[second];
        settings.mCombinedFriction = friction_of(one, two);
        settings.mCombinedRestitution = restitution_of(one, two);
        if (settings.mIsSensor) sensor_manifolds.fetch_add(1, std::memory_order_relaxed);
        if (rules.holds_some) {
            if (rules.of(a).is_held) settings.mInvMassScale1 = settings.mInvInertiaScale1 = 0;
            if (rules.of(b).is_held) settings.mInvMassScale2 = settings.mInvInertiaScale2 = 0;
        }
        const Vec3 normal = manifold.mWorldSpaceNormal;
        const bool bounces = settings.mCombinedRestitution > 0 && !broad_phase.is_sweeping();
        const float gain = bounces ? (gained(a) - gained(b)).Dot(normal) : 0;
        if (gain == 0 && !one.reports && !two.reports) return;

        Vec3 point = Vec3::sZero();
        for (Vec3 corner : manifold.mRelativeContactPointsOn1) point += corner;
        point = manifold.mBaseOffset + point / float(std::max(1u, manifold.mRelativeContactPointsOn1.size()));
        float speed = (a.GetPointVelocity(point) - b.GetPointVelocity(point)).Dot(normal);
        // Jolt 5.0 gives back this step's gravity too, so that a perfect ball bounces ever higher.
        if (speed > 0.5f) settings.mCombinedRestitution *= std::max(speed - gain, 0.0f) / speed;
        if (!one.reports && !two.reports) return;
        std::lock_guard lock(mutex);
        const Touch touch = Touch::of(first, second, point, normal, speed);
        if (broad_phase.is_sweeping()) {
            swept_touches.push_back({{a.GetID(), b.GetID()}, touch});
        } else {
            touches.push_back(touch);
        }
    }

    void OnContactPersisted(const Body &a, const Body &b, const ContactManifold &manifold, ContactSettings &settings) override {
        OnContactAdded(a, b, manifold, settings);
    }

    const Rules &rules;
    const OrderedBroadPhase &broad_phase;
    const float dt;
    const Vec3 gravity;
    std::mutex mutex;
};
