// Jolt's tree depends on its history, which a rollback does not restore. It gives candidates in its
// own order, and some that are only near, so a tie between two hits could go either way. This
// wrapper makes each answer a function of the bodies alone: their true bounds, in the order of ids.
#pragma once

#include <Jolt/Geometry/RayAABox.h>
#include <Jolt/Physics/Collision/AABoxCast.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhase.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/PhysicsSystem.h>

// Jolt has no setter for its broad phase. An explicit instantiation may name a private member.
BroadPhase *&broad_phase_of(PhysicsSystem &system);
template <BroadPhase *PhysicsSystem::*member> struct BroadPhaseMember {
    friend BroadPhase *&broad_phase_of(PhysicsSystem &system) { return system.*member; }
};
template struct BroadPhaseMember<&PhysicsSystem::mBroadPhase>;

BodyManager &body_manager_of(PhysicsSystem &system);
template <BodyManager PhysicsSystem::*member> struct BodyManagerMember {
    friend BodyManager &body_manager_of(PhysicsSystem &system) { return system.*member; }
};
template struct BodyManagerMember<&PhysicsSystem::mBodyManager>;

#define LAYER_FILTERS const BroadPhaseLayerFilter &trees, const ObjectLayerFilter &layers

inline bool is_continuous(const Body &body) {
    return body.IsDynamic() && body.GetMotionProperties()->GetMotionQuality() == EMotionQuality::LinearCast;
}

// A body near the path of a swept one. Those of one sweep follow one another, and share its path.
struct SweptBody {
    Bounds path;
    uint32 body;
};

class OrderedBroadPhase final : public BroadPhase {
public:
    // How far from its path a sweep may look: for a seam, see seams.h.
    static constexpr float SWEEP_MARGIN = 0.15f;

    // What the running or the last step has found.
    mutable std::atomic<uint32> pairs{0};
    mutable std::vector<SweptBody> swept_bodies;

    // Past `pair_room` the step will not stand, so it is given no more pairs.
    void begin_step(float step_dt, uint32 room) {
        dt = step_dt, pair_room = room;
        pairs = 0, has_swept = false;
        swept_bodies.clear();
    }

    // Whether the step has come to its continuous bodies, which is after all its other contacts.
    bool is_sweeping() const { return has_swept.load(std::memory_order_relaxed); }

    // The bodies whose bounds meet a box, in order. It takes no lock, so a step's jobs may call it.
    std::vector<const Body *> within(const AABox &box) const {
        std::vector<const Body *> found;
        count(box, ~0u, [&](const Body &body) { return found.push_back(&body), true; });
        std::sort(found.begin(), found.end(), [](const Body *a, const Body *b) { return a->GetID() < b->GetID(); });
        return found;
    }

    // How many of those `counts` holds for, up to `most`.
    template <class Counts> uint32 count(const AABox &box, uint32 most, Counts counts) const {
        uint32 total = 0;
        auto visit = [&](BodyID id) { return total < most && (total += box.Overlaps(bounds(id)) && counts(*bodies.TryGetBody(id))) < most; };
        struct Visitor final : CastShapeBodyCollector {
            void AddHit(const BroadPhaseCastResult &hit) override {
                if (!(*on_hit)(hit.mBodyID)) ForceEarlyOut();
            }

            decltype(visit) *on_hit;
        } visitor;
        visitor.on_hit = &visit;
        tree->CastAABoxNoLock({widened(box, ROUNDING), Vec3::sZero()}, visitor, {}, {});
        return total;
    }

    // Takes the place of the system's broad phase, which is still empty. The system owns the result.
    static OrderedBroadPhase *install(PhysicsSystem &system, const BroadPhaseLayerInterface &trees) {
        BodyManager &manager = body_manager_of(system);
        auto &no_locks = const_cast<BodyLockInterfaceNoLock &>(system.GetBodyLockInterfaceNoLock());
        auto &locks = const_cast<BodyLockInterfaceLocking &>(system.GetBodyLockInterface());
        delete broad_phase_of(system);
        BroadPhase *tree = new DeepBroadPhase;
        tree->Init(&manager, trees);
        auto *ordered = new OrderedBroadPhase(tree, no_locks);
        broad_phase_of(system) = ordered;
        system.GetBodyInterface().Init(locks, manager, *tree);
        system.GetBodyInterfaceNoLock().Init(no_locks, manager, *tree);
        const_cast<NarrowPhaseQuery &>(system.GetNarrowPhaseQuery()).Init(no_locks, *ordered);
        const_cast<NarrowPhaseQuery &>(system.GetNarrowPhaseQueryNoLock()).Init(no_locks, *ordered);
        return ordered;
    }

    void CastRay(const RayCast &ray, RayCastBodyCollector &out, LAYER_FILTERS) const override {
        AllHitCollisionCollector<RayCastBodyCollector> found;
        tree->CastRay(ray, found, trees, layers);
        order(found.mHits, ray.mOrigin, ray.mDirection, Vec3::sZero());
        for (const BroadPhaseCastResult &hit : found.mHits)
            if (!out.ShouldEarlyOut() && hit.mFraction < out.GetEarlyOutFraction()) out.AddHit(hit);
    }

    void CastAABox(const AABoxCast &cast, CastShapeBodyCollector &out, LAYER_FILTERS) const override {
        AllHitCollisionCollector<CastShapeBodyCollector> found;
        tree->CastAABox(cast, found, trees, layers);
        pass_on(found.mHits, cast, out);
    }

    // Only the sweep of a continuous body comes here. Others that are swept are left to continuous.h.
    void CastAABoxNoLock(const AABoxCast &cast, CastShapeBodyCollector &out, LAYER_FILTERS) const override {
        has_swept.store(true, std::memory_order_relaxed);
        const AABox near = widened(swept(cast.mBox, cast.mDirection), SWEEP_MARGIN);
        AllHitCollisionCollector<CastShapeBodyCollector> found;
        tree->CastAABoxNoLock({widened(cast.mBox, SWEEP_MARGIN), cast.mDirection}, found, trees, layers);
        {
            std::lock_guard lock(mutex);
            for (const BroadPhaseCastResult &hit : found.mHits) swept_bodies.push_back({{plain(near.mMin), plain(near.mMax)}, hit.mBodyID.GetIndex()});
        }
        auto is_swept = [&](const BroadPhaseCastResult &hit) {
            const Body &body = *bodies.TryGetBody(hit.mBodyID);
            return is_continuous(body) && (body.GetLinearVelocity() * dt).LengthSq() > Square(PhysicsSettings().mLinearCastThreshold * body.GetShape()->GetInnerRadius());
        };
        erase_where(found.mHits, is_swept);
        pass_on(found.mHits, cast, out);
    }

    void CollideAABox(const AABox &box, CollideShapeBodyCollector &out, LAYER_FILTERS) const override {
        AllHitCollisionCollector<CollideShapeBodyCollector> found;
        tree->CollideAABox(box, found, trees, layers);
        std::sort(found.mHits.begin(), found.mHits.end());
        for (BodyID id : found.mHits)
            if (!out.ShouldEarlyOut() && box.Overlaps(bounds(id))) out.AddHit(id);
    }

    // Jolt widens the box of whichever body woke first, and the two ways round differently.
    void FindCollidingPairs(BodyID *awake, int count, float distance, const ObjectVsBroadPhaseLayerFilter &trees,
                            const ObjectLayerPairFilter &layers, BodyPairCollector &out) const override {
        struct Symmetric final : BodyPairCollector {
            Symmetric(const OrderedBroadPhase &phase, BodyPairCollector &out, float distance)
                : phase(phase), out(out), margin(Vec3::sReplicate(distance)) {}

            void AddHit(const BodyPair &pair) override {
                AABox first = phase.bounds(std::min(pair.mBodyA, pair.mBodyB));
                first.ExpandBy(margin);
                if (!first.Overlaps(phase.bounds(std::max(pair.mBodyA, pair.mBodyB)))) return;
                ++passed;
                out.AddHit(pair);
            }

            const OrderedBroadPhase &phase;
            BodyPairCollector &out;
            Vec3 margin;
            uint32 passed = 0;
        } symmetric(*this, out, distance);
        if (pairs.load(std::memory_order_relaxed) > pair_room) return;
        tree->FindCollidingPairs(awake, count, distance + ROUNDING, trees, layers, symmetric);
        pairs.fetch_add(symmetric.passed, std::memory_order_relaxed);
    }

    // tnx makes none of these three queries.
    void CollideSphere(Vec3Arg center, float radius, CollideShapeBodyCollector &out, LAYER_FILTERS) const override {
        tree->CollideSphere(center, radius, out, trees, layers);
    }
    void CollidePoint(Vec3Arg point, CollideShapeBodyCollector &out, LAYER_FILTERS) const override {
        tree->CollidePoint(point, out, trees, layers);
    }
    void CollideOrientedBox(const OrientedBox &box, CollideShapeBodyCollector &out, LAYER_FILTERS) const override {
        tree->CollideOrientedBox(box, out, trees, layers);
    }

    // Restoring a body's state comes here, even if the body has yet to join the tree.
    void NotifyBodiesAABBChanged(BodyID *ids, int count, bool lock) override {
        if (count != 1 || bodies.TryGetBody(*ids)->IsInBroadPhase()) tree->NotifyBodiesAABBChanged(ids, count, lock);
    }

    void Optimize() override { tree->Optimize(); }
    void FrameSync() override { tree->FrameSync(); }
    void LockModifications() override { tree->LockModifications(); }
    UpdateState UpdatePrepare() override { return tree->UpdatePrepare(); }
    void UpdateFinalize(const UpdateState &state) override { tree->UpdateFinalize(state); }
    void UnlockModifications() override { tree->UnlockModifications(); }
    AddState AddBodiesPrepare(BodyID *ids, int count) override { return tree->AddBodiesPrepare(ids, count); }
    void AddBodiesFinalize(BodyID *ids, int count, AddState state) override { tree->AddBodiesFinalize(ids, count, state); }
    void AddBodiesAbort(BodyID *ids, int count, AddState state) override { tree->AddBodiesAbort(ids, count, state); }
    void RemoveBodies(BodyID *ids, int count) override { tree->RemoveBodies(ids, count); }
    void NotifyBodiesLayerChanged(BodyID *ids, int count) override { tree->NotifyBodiesLayerChanged(ids, count); }
    AABox GetBounds() const override { return tree->GetBounds(); }

private:
    // More than a float's step anywhere in the world's range.
    static constexpr float ROUNDING = 1.0f / 256;

    OrderedBroadPhase(BroadPhase *tree, const BodyLockInterfaceNoLock &bodies) : tree(tree), bodies(bodies) {}

    const AABox &bounds(BodyID id) const { return bodies.TryGetBody(id)->GetWorldSpaceBounds(); }

    void order(Array<BroadPhaseCastResult> &hits, Vec3Arg origin, Vec3Arg direction, Vec3Arg extent) const {
        RayInvDirection inverse(direction);
        for (BroadPhaseCastResult &hit : hits) {
            const AABox &box = bounds(hit.mBodyID);
            hit.mFraction = RayAABox(origin, inverse, box.mMin - extent, box.mMax + extent);
        }
        std::sort(hits.begin(), hits.end(), [](const auto &a, const auto &b) {
            return a.mFraction != b.mFraction ? a.mFraction < b.mFraction : a.mBodyID < b.mBodyID;
        });
    }

    void pass_on(Array<BroadPhaseCastResult> &hits, const AABoxCast &cast, CastShapeBodyCollector &out) const {
        order(hits, cast.mBox.GetCenter(), cast.mDirection, cast.mBox.GetExtent());
        for (const BroadPhaseCastResult &hit : hits)
            if (!out.ShouldEarlyOut() && hit.mFraction < std::min(1.0f, out.GetPositiveEarlyOutFraction())) out.AddHit(hit);
    }

    std::unique_ptr<BroadPhase> tree;
    const BodyLockInterfaceNoLock &bodies;
    float dt = 0;
    uint32 pair_room = 0;

    mutable std::mutex mutex;
    mutable std::atomic<bool> has_swept{false};
};
