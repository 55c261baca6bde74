// Ray casts, shape casts and overlaps. Hits come in no useful order, and a body may have several.
#pragma once

#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

struct Query {
    Pose start;
    Float3 travel;
    uint32 mask;
    bool finds_sensors, finds_all;
};

struct Wanted final : BodyFilter {
    Wanted(const Rules &rules, const Query &query, Span<uint32> ignored) : rules(rules), query(query), ignored(ignored) {}

    bool ShouldCollideLocked(const Body &body) const override {
        uint32 index = body.GetID().GetIndex();
        return (rules.slots[index].layer & query.mask) != 0 && (query.finds_sensors || !body.IsSensor()) &&
               std::find(ignored.begin(), ignored.end(), index) == ignored.end();
    }

    const Rules &rules;
    const Query &query;
    Span<uint32> ignored;
};

// Runs `search` with the collector that the query asks for, and `keep` on each of its hits.
template <class Collector, class Search, class Keep> void collect(const Query &query, Search search, Keep keep) {
    if (query.finds_all) {
        AllHitCollisionCollector<Collector> all;
        search(all);
        for (const auto &hit : all.mHits) keep(hit);
    } else {
        ClosestHitCollisionCollector<Collector> closest;
        search(closest);
        if (closest.HadHit()) keep(closest.mHit);
    }
}

// With no shape it casts a ray. A shape that does not travel finds what it overlaps.
TNX_API Span<Hit> tnx_query(System *system, const Query *query, const ShapeSpec *spec, Span<uint32> ignored) noexcept {
    const NarrowPhaseQuery &world = system->jolt.GetNarrowPhaseQuery();
    const Wanted wanted(*system->rules, *query, ignored);
    const Vec3 origin = query->start.point(), travel(query->travel), one = Vec3::sReplicate(1.0f);
    std::vector<Hit> &hits = system->hits;
    hits.clear();
    if (spec == nullptr) {
        RRayCast ray{origin, travel};
        auto search = [&](CastRayCollector &out) { world.CastRay(ray, RayCastSettings(), out, {}, {}, wanted); };
        collect<CastRayCollector>(*query, search, [&](const RayCastResult &hit) {
            uint32 index = hit.mBodyID.GetIndex();
            Vec3 point = ray.GetPointOnRay(hit.mFraction);
            // A ray that starts inside a body meets no surface.
            Vec3 normal = hit.mFraction > 0 ? system->find(index)->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)
                                            : -travel.NormalizedOr(Vec3::sZero());
            hits.push_back({index, hit.mFraction, plain(point), plain(normal)});
        });
        return span_of(hits);
    }

    RefConst<Shape> shape = spec->make();
    auto cast = RShapeCast::sFromWorldTransform(shape, one, RMat44::sRotationTranslation(query->start.turn(), origin), travel);
    auto keep = [&](const CollideShapeResult &hit, float fraction) {
        Vec3 normal = -hit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
        hits.push_back({hit.mBodyID2.GetIndex(), fraction, plain(origin + hit.mContactPointOn2), plain(normal)});
    };
    if (travel == Vec3::sZero()) {
        auto search = [&](CollideShapeCollector &out) {
            world.CollideShape(shape, one, cast.mCenterOfMassStart, CollideShapeSettings(), origin, out, {}, {}, wanted);
        };
        collect<CollideShapeCollector>(*query, search, [&](const CollideShapeResult &hit) { keep(hit, 0); });
    } else {
        auto search = [&](CastShapeCollector &out) { world.CastShape(cast, ShapeCastSettings(), origin, out, {}, {}, wanted); };
        collect<CastShapeCollector>(*query, search, [&](const ShapeCastResult &hit) { keep(hit, hit.mFraction); });
    }
    return span_of(hits);
}
