// What Jolt's continuous collision detection leaves out.
#pragma once

// The hits of a body's shape on another body, as it goes from `start` by `travel`. Their points are relative to `start`.
inline Array<ShapeCastResult> hits_on_way(const Body &body, Vec3Arg start, Vec3Arg travel, const Body &other) {
    RShapeCast cast(body.GetShape(), Vec3::sReplicate(1.0f), RMat44::sRotationTranslation(body.GetRotation(), start), travel);
    ShapeCastSettings settings;
    settings.mBackFaceModeConvex = EBackFaceMode::CollideWithBackFaces;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    AllHitCollisionCollector<CastShapeCollector> all;
    other.GetTransformedShape().CastShape(cast, settings, start, all);
    return std::move(all.mHits);
}

// Reports the sensors that a body has entered in coming by `travel`, or what a sensor has.
TNX_API void tnx_sweep_sensors(System *system, uint32 index, const Float3 *way) noexcept {
    const Body *body = system->find(index);
    const Vec3 travel(*way);
    if (body == nullptr || system->sensors == 0 || travel.Length() < std::max(0.5f * body->GetShape()->GetInnerRadius(), 0.005f)) return;
    const Rules &rules = *system->rules;
    for (const Body *other : system->broad_phase->within(swept(body->GetWorldSpaceBounds(), -travel))) {
        bool is_sensed = other->IsSensor() || body->IsSensor() && (body->IsDynamic() || !other->IsStatic());
        if (!is_sensed || !rules.allows(*body, *other)) continue;
        Vec3 relative = travel - other->GetLinearVelocity() * system->dt, start = body->GetCenterOfMassPosition() - relative;
        for (const ShapeCastResult &hit : hits_on_way(*body, start, relative, *other)) {
            uint32 own = rules.part(*body, hit.mSubShapeID1), met = rules.part(*other, hit.mSubShapeID2);
            if (hit.mFraction <= 0 || !rules.slots[own].layers.meets(rules.slots[met].layers)) continue;
            Vec3 normal = hit.mPenetrationAxis.NormalizedOr(relative.NormalizedOr(Vec3::sZero()));
            system->other_touches.push_back(Touch::of(own, met, start + hit.mContactPointOn2, normal, relative.Dot(normal) / system->dt));
        }
    }
}

// Jolt sweeps a body after all the others have moved, and only at those whose old bounds its path meets.
// So it misses a thin one that has jumped over either end of that path. Before the step, this moves the
// body towards any such one, by little more than that is about to move.
TNX_API void tnx_meet_thin_movers(System *system, Span<uint32> awake) noexcept {
    if (system->continuous == 0) return;
    float longest = 0;
    for (BodyID id : system->awake())
        if (const Body &body = *system->find(id.GetIndex()); is_continuous(body)) longest = std::max(longest, body.GetLinearVelocity().Length() * system->dt);
    for (uint32 index : awake) {
        const Body *mover = system->find(index);
        if (mover == nullptr || mover->IsSensor() || is_continuous(*mover)) continue;
        const Vec3 travel = mover->GetLinearVelocity() * system->dt;
        const float thickness = std::max(mover->GetShape()->GetInnerRadius(), 0.01f);
        if (travel.LengthSq() < Square(thickness)) continue;
        const AABox path = swept(mover->GetWorldSpaceBounds(), travel);
        for (const Body *other : system->broad_phase->within(widened(path, longest))) {
            const Vec3 own = other->GetLinearVelocity() * system->dt;
            if (!is_continuous(*other) || !path.Overlaps(swept(other->GetWorldSpaceBounds(), own)) || !system->rules->allows(*mover, *other)) continue;
            Array<ShapeCastResult> hits = hits_on_way(*other, other->GetCenterOfMassPosition(), own - travel, *mover);
            auto first = std::min_element(hits.begin(), hits.end(), [](auto &a, auto &b) { return a.mFraction < b.mFraction; });
            if (first == hits.end() || first->mFraction <= 0) continue;
            const Vec3 normal = first->mPenetrationAxis.NormalizedOr(Vec3::sZero()), way = (own - travel) * first->mFraction;
            const float gap = way.Dot(normal), approach = -travel.Dot(normal);
            if (approach < thickness || gap > approach && gap < own.Dot(normal) - 0.02f) continue;
            system->bodies().SetPosition(other->GetID(), other->GetPosition() + (gap < 2 * approach ? way : -travel), EActivation::DontActivate);
            system->wake(*system->find(other->GetID().GetIndex()));
        }
    }
}

template struct Span<SweptBody>;

// The last step's sweeps: for each, every body that may have had a part in it.
TNX_API Span<SweptBody> tnx_sweeps(System *system) noexcept { return span_of(system->broad_phase->swept_bodies); }

// A box round all that a body may meet in the next step, unless a contact speeds it up.
TNX_API void tnx_reach(System *system, uint32 index, Bounds *reach) noexcept {
    const Body *body = system->find(index);
    if (body == nullptr) return;
    AABox box = widened(body->GetWorldSpaceBounds(), 0.05f);
    if (is_continuous(*body)) box = widened(swept(box, body->GetLinearVelocity() * system->dt), OrderedBroadPhase::SWEEP_MARGIN);
    *reach = {plain(box.mMin), plain(box.mMax)};
}

TNX_API Span<uint32> tnx_within(System *system, const Bounds *bounds) noexcept {
    system->indices.clear();
    for (const Body *body : system->broad_phase->within(AABox(Vec3(bounds->min), Vec3(bounds->max))))
        system->indices.push_back(body->GetID().GetIndex());
    return span_of(system->indices);
}
