// Ray casts, shape casts and overlaps. Hits come in no useful order, and a collider may have several.
#pragma once

struct Query {
    Pose start;
    Float3 travel;
    uint32 mask;
    // The family to leave out. Zeros are none.
    Entity without;
    bool finds_sensors, finds_all;
};

struct Wanted final : BodyFilter {
    Wanted(const System &system, const Query &query, Span<uint32> ignored) : system(system), query(query), ignored(ignored) {}

    bool ShouldCollideLocked(const Body &body) const override {
        const Slot &slot = system.rules->of(body);
        return (slot.all_layers.own & query.mask) != 0 && (query.finds_sensors || !body.IsSensor()) && slot.family != query.without;
    }

    // The collider that was hit, if it is wanted.
    std::optional<uint32> part(BodyID body, const SubShapeID &id) const {
        uint32 index = system.rules->part(*system.find(body.GetIndex()), id);
        bool is_wanted = (system.rules->slots[index].layers.own & query.mask) != 0 && std::find(ignored.begin(), ignored.end(), index) == ignored.end();
        return is_wanted ? std::optional(index) : std::nullopt;
    }

    const System &system;
    const Query &query;
    Span<uint32> ignored;
};

inline BodyID body_of(const RayCastResult &hit) { return hit.mBodyID; }
inline BodyID body_of(const CollideShapeResult &hit) { return hit.mBodyID2; }

// Runs `search`, and then `keep` on each hit that is wanted, or on the nearest alone.
template <class Collector, class Search, class Keep> void collect(const Wanted &wanted, Search search, Keep keep) {
    using Result = typename Collector::ResultType;
    struct Hits final : Collector {
        void AddHit(const Result &hit) override {
            std::optional<uint32> part = wanted->part(body_of(hit), hit.mSubShapeID2);
            if (!part) return;
            if (!wanted->query.finds_all) {
                if (hit.GetEarlyOutFraction() >= this->GetEarlyOutFraction()) return;
                this->UpdateEarlyOutFraction(hit.GetEarlyOutFraction());
                found.clear();
            }
            found.emplace_back(*part, hit);
        }

        const Wanted *wanted;
        std::vector<std::pair<uint32, Result>> found;
    } hits;
    hits.wanted = &wanted;
    search(hits);
    for (const auto &[part, hit] : hits.found) keep(part, hit);
}

template struct Span<Hit>;

// With no shape it casts a ray. A shape that does not travel finds what it overlaps.
TNX_API Span<Hit> tnx_query(System *system, const Query *query, const ShapeSpec *spec, Span<uint32> ignored) noexcept {
    const NarrowPhaseQuery &world = system->jolt.GetNarrowPhaseQuery();
    const Wanted wanted(*system, *query, ignored);
    const Vec3 origin = query->start.point(), travel(query->travel), one = Vec3::sReplicate(1.0f);
    std::vector<Hit> &hits = system->hits;
    hits.clear();
    if (spec == nullptr) {
        RRayCast ray{origin, travel};
        auto search = [&](CastRayCollector &out) { world.CastRay(ray, RayCastSettings(), out, {}, {}, wanted); };
        collect<CastRayCollector>(wanted, search, [&](uint32 part, const RayCastResult &hit) {
            Vec3 point = ray.GetPointOnRay(hit.mFraction);
            // A ray that starts inside a body meets no surface.
            Vec3 normal = hit.mFraction > 0 ? system->find(hit.mBodyID.GetIndex())->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point)
                                            : -travel.NormalizedOr(Vec3::sZero());
            hits.push_back({part, hit.mFraction, plain(point), plain(normal)});
        });
        return span_of(hits);
    }

    RefConst<Shape> shape = spec->make(cDefaultConvexRadius);
    auto cast = RShapeCast::sFromWorldTransform(shape, one, RMat44::sRotationTranslation(query->start.turn(), origin), travel);
    auto keep = [&](uint32 part, const CollideShapeResult &hit, float fraction) {
        Vec3 normal = -hit.mPenetrationAxis.NormalizedOr(Vec3::sZero());
        hits.push_back({part, fraction, plain(origin + hit.mContactPointOn2), plain(normal)});
    };
    if (travel == Vec3::sZero()) {
        auto search = [&](CollideShapeCollector &out) {
            world.CollideShape(shape, one, cast.mCenterOfMassStart, CollideShapeSettings(), origin, out, {}, {}, wanted);
        };
        collect<CollideShapeCollector>(wanted, search, [&](uint32 part, const CollideShapeResult &hit) { keep(part, hit, 0); });
    } else {
        auto search = [&](CastShapeCollector &out) { world.CastShape(cast, ShapeCastSettings(), origin, out, {}, {}, wanted); };
        collect<CastShapeCollector>(wanted, search, [&](uint32 part, const ShapeCastResult &hit) { keep(part, hit, hit.mFraction); });
    }
    return span_of(hits);
}
