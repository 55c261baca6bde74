// Two parts of continuous collision detection that Jolt 5.0 gets wrong.
#pragma once

#include <Jolt/Physics/PhysicsUpdateContext.h>

ContactConstraintManager &contact_manager_of(PhysicsSystem &system);
template <ContactConstraintManager PhysicsSystem::*member> struct ContactManagerMember {
    friend ContactConstraintManager &contact_manager_of(PhysicsSystem &system) { return system.*member; }
};
template struct ContactManagerMember<&PhysicsSystem::mContactManager>;

PhysicsUpdateContext *context_of(ContactConstraintManager &manager);
template <PhysicsUpdateContext *ContactConstraintManager::*member> struct ContextMember {
    friend PhysicsUpdateContext *context_of(ContactConstraintManager &manager) { return manager.*member; }
};
template struct ContextMember<&ContactConstraintManager::mUpdateContext>;

// Collides swept bodies with one another. Jolt looks for the other where it starts, and judges the
// hit by the motion of one alone, so the broad phase hides them from each other.
class SweptPairs {
public:
    // Comes when Jolt has found what each hits first, and has yet to move any.
    static void resolve(System &system) {
        PhysicsUpdateContext::Step &step = context_of(contact_manager_of(system.jolt))->mSteps[0];
        SweptPairs pairs(system);
        for (uint32 at = 0; at < step.mNumCCDBodies; ++at) pairs.add(step.mCCDBodies[at]);
        pairs.find();
        std::sort(pairs.meetings.begin(), pairs.meetings.end(), [](const Meeting &a, const Meeting &b) {
            return std::tuple(a.time, a.one->body->GetID(), a.two->body->GetID()) < std::tuple(b.time, b.one->body->GetID(), b.two->body->GetID());
        });
        for (const Meeting &meeting : pairs.meetings) pairs.collide(meeting);

        // What a body would have hit later does not count.
        std::set<std::pair<BodyID, BodyID>> hits;
        for (const Path &path : pairs.paths) hits.insert(std::minmax(path.sweep->mBodyID1, path.sweep->mBodyID2));
        for (const auto &[bodies, touch] : std::exchange(system.contacts->swept_touches, {}))
            if (hits.count(bodies) > 0) system.contacts->touches.push_back(touch);
    }

private:
    using Sweep = PhysicsUpdateContext::Step::CCDBody;

    struct Path {
        Body *body;
        Sweep *sweep;
        AABox box;
        bool has_met = false;

        float end() const { return std::min(sweep->mFraction, 1.0f); }
        Vec3 at(float time) const { return body->GetCenterOfMassPosition() + sweep->mDeltaPosition * std::min(time, end()); }
    };

    // The normal points from one to two.
    struct Meeting {
        float time;
        Path *one, *two;
        uint32 parts[2];
        Vec3 point, normal;
    };

    explicit SweptPairs(System &system) : system(system), rules(*system.rules) {}

    void add(Sweep &sweep) {
        Body &body = *system.find(sweep.mBodyID1.GetIndex());
        AABox box = swept(body.GetShape()->GetWorldSpaceBounds(body.GetCenterOfMassTransform(), Vec3::sReplicate(1.0f)), sweep.mDeltaPosition);
        paths.push_back({&body, &sweep, widened(box, OrderedBroadPhase::SWEEP_MARGIN)});
        // The centre of a compound may be outside it.
        if (body.GetShape()->GetType() == EShapeType::Compound) return;
        // Bounds are still those of before the step, by which a correction knows what a sweep depends on.
        const Vec3 center = body.GetCenterOfMassPosition();
        std::vector<const Body *> walls = system.broad_phase->within(AABox::sFromTwoPoints(center, center + sweep.mDeltaPosition));
        erase_where(walls, [&](const Body *wall) {
            const AABox near = widened(wall->GetWorldSpaceBounds(), 0.1f);
            return wall->IsDynamic() || wall->IsSensor() || !rules.allows(body, *wall) || RayAABox(center, RayInvDirection(sweep.mDeltaPosition), near.mMin, near.mMax) >= 1;
        });
        if (!walls.empty()) system.sweep_starts.push_back({body.GetID().GetIndex(), plain(center), std::move(walls)});
    }

    // Sorts the paths along the axis on which they are most spread out, and tries those that overlap.
    void find() {
        AABox all;
        Vec3 sizes = Vec3::sReplicate(1.0f);
        for (const Path &path : paths) all.Encapsulate(path.box), sizes += path.box.GetSize();
        const int axis = paths.empty() ? 0 : (all.GetSize() / sizes).GetHighestComponentIndex();
        std::sort(paths.begin(), paths.end(), [&](const Path &a, const Path &b) { return a.box.mMin[axis] < b.box.mMin[axis]; });
        for (auto one = paths.begin(); one != paths.end(); ++one) {
            for (auto two = one + 1; two != paths.end() && two->box.mMin[axis] <= one->box.mMax[axis]; ++two) {
                if (!one->box.Overlaps(two->box)) continue;
                for (auto own : {one, two})
                    system.broad_phase->swept_bodies.push_back({{plain(one->box.mMin), plain(one->box.mMax)}, own->body->GetID().GetIndex()});
                if (!one->body->GetCollisionGroup().CanCollide(two->body->GetCollisionGroup())) continue;
                auto [low, high] = one->body->GetID() < two->body->GetID() ? std::pair(&*one, &*two) : std::pair(&*two, &*one);
                // Both move until either is stopped by something else, and then the other goes on.
                const float first = std::min(low->end(), high->end()), last = std::max(low->end(), high->end());
                if (!meet(*low, *high, 0, first)) meet(*low, *high, first, last);
            }
        }
    }

    bool meet(Path &one, Path &two, float from, float to) {
        const Vec3 shift = two.at(from) - two.at(0), start = one.at(from) - shift;
        const Vec3 travel = one.at(to) - one.at(from) - (two.at(to) - two.at(from));
        if (travel.LengthSq() < Square(SLOP)) return false;
        std::optional<Meeting> first;
        for (const ShapeCastResult &hit : hits_on_way(*one.body, start, travel, *two.body)) {
            const float time = from + (to - from) * hit.mFraction;
            Meeting meeting{time, &one, &two, {rules.part(*one.body, hit.mSubShapeID1), rules.part(*two.body, hit.mSubShapeID2)},
                            start + hit.mContactPointOn2 + two.at(time) - two.at(0), hit.mPenetrationAxis.NormalizedOr(Vec3::sZero())};
            bool is_deep = meeting.normal.Dot(travel) * (1 - hit.mFraction) > SLOP;
            if (is_deep && rules.slots[meeting.parts[0]].layers.meets(rules.slots[meeting.parts[1]].layers) && (!first || time < first->time)) first = meeting;
        }
        if (first) meetings.push_back(*first);
        return first.has_value();
    }

    // Stops both where they meet, with the velocities of after the blow.
    void collide(const Meeting &meeting) {
        if (meeting.one->has_met || meeting.two->has_met) return;
        Body &one = *meeting.one->body, &two = *meeting.two->body;
        const Vec3 arms[] = {meeting.point - meeting.one->at(meeting.time), meeting.point - meeting.two->at(meeting.time)};
        const Vec3 closing = one.GetPointVelocityCOM(arms[0]) - two.GetPointVelocityCOM(arms[1]), normal = meeting.normal;
        auto give = [&](Vec3Arg way) { return yield_of(one, arms[0], way) + yield_of(two, arms[1], way); };
        const Slot &first = rules.slots[meeting.parts[0]], &second = rules.slots[meeting.parts[1]];
        const float speed = closing.Dot(normal), blow = (1 + restitution_of(first, second)) * std::max(speed, 0.0f) / give(normal);
        const Vec3 slip = closing - normal * speed, along = slip.NormalizedOr(normal);
        const Vec3 impulse = normal * blow + along * std::min(slip.Length() / give(along), friction_of(first, second) * blow);
        one.AddImpulse(-impulse), one.AddAngularImpulse(-arms[0].Cross(impulse));
        two.AddImpulse(impulse), two.AddAngularImpulse(arms[1].Cross(impulse));
        for (Path *path : {meeting.one, meeting.two}) {
            path->has_met = true;
            if (meeting.time > path->end()) continue;
            path->sweep->mFraction = path->sweep->mFractionPlusSlop = meeting.time;
            path->sweep->mBodyID2 = BodyID();
        }
        if (first.reports || second.reports) system.contacts->touches.push_back(Touch::of(meeting.parts[0], meeting.parts[1], meeting.point, normal, speed));
    }

    // A shallower overlap is left to the next step's contacts.
    static constexpr float SLOP = 0.005f;

    System &system;
    const Rules &rules;
    std::vector<Path> paths;
    std::vector<Meeting> meetings;
};

// Jolt turns a body before it sweeps it, so one that a blow has set spinning may start inside a wall,
// and go on through. This comes after the step, and brings back any whose centre has crossed a surface.
inline void bring_back_through_walls(System &system) {
    const Rules &rules = *system.rules;
    for (const auto &[index, start, walls] : std::exchange(system.sweep_starts, {})) {
        Body &body = *system.find(index);
        const RRayCast ray{Vec3(start), body.GetCenterOfMassPosition() - Vec3(start)};
        RayCastSettings settings;
        settings.mTreatConvexAsSolid = false;
        ClosestHitCollisionCollector<CastRayCollector> closest;
        for (const Body *wall : walls) {
            Vec3 shift = wall->GetLinearVelocity() * system.dt;
            if (!closest.ShouldEarlyOut()) wall->GetTransformedShape().CastRay({ray.mOrigin + shift, ray.mDirection - shift}, settings, closest);
        }
        if (!closest.HadHit()) continue;
        const Body &wall = *system.find(closest.mHit.mBodyID.GetIndex());
        const Slot &own = rules.slots[index], &other = rules.of(wall);
        const Vec3 point = ray.GetPointOnRay(closest.mHit.mFraction) + wall.GetLinearVelocity() * (system.dt * (1 - closest.mHit.mFraction));
        const Vec3 normal = wall.GetWorldSpaceSurfaceNormal(closest.mHit.mSubShapeID2, point);
        const float speed = std::max((wall.GetLinearVelocity() - body.GetLinearVelocity()).Dot(normal), 0.0f);
        const Vec3 way = point + normal * body.GetShape()->GetInnerRadius() - body.GetCenterOfMassPosition();
        system.bodies().SetPosition(body.GetID(), body.GetPosition() + way, EActivation::DontActivate);
        body.SetLinearVelocityClamped(body.GetLinearVelocity() + normal * (speed * (1 + restitution_of(own, other))));
        if (own.reports || other.reports) system.contacts->touches.push_back(Touch::of(index, wall.GetID().GetIndex(), point, -normal, speed));
    }
}
