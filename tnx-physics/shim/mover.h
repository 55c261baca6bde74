// Moves a character's shape among the bodies. It needs no casts: each piece of an obstacle is convex,
// so the plane at its nearest point is never crossed too late.
#pragma once

// The displacements `x` for which `normal · x >= least`.
struct HalfSpace {
    Vec3 normal;
    float least;

    float lack(Vec3Arg x) const { return least - normal.Dot(x); }
};

// The point nearest to `wish` that is in all the half-spaces. One that would take it farther than
// `farthest` from the origin is left out.
inline Vec3 nearest_within(Vec3Arg wish, const std::vector<HalfSpace> &limits, float farthest) {
    constexpr float SLACK = 1.0e-5f;
    Vec3 result = wish;
    for (size_t i = 0; i < limits.size(); ++i) {
        if (limits[i].lack(result) <= SLACK) continue;
        const Vec3 up = limits[i].normal, on_plane = wish + up * limits[i].lack(wish);
        Vec3 point = on_plane;
        for (size_t j = 0; j < i; ++j) {
            Vec3 side = limits[j].normal - up * up.Dot(limits[j].normal);
            if (limits[j].lack(point) <= SLACK || side.LengthSq() < 1.0e-7f) continue;
            point = on_plane + side * (limits[j].lack(on_plane) / side.LengthSq());
            const Vec3 line = up.Cross(side).Normalized();
            float from = -FLT_MAX, to = FLT_MAX;
            for (size_t k = 0; k < j; ++k) {
                float rate = limits[k].normal.Dot(line);
                if (rate > 1.0e-3f) from = std::max(from, limits[k].lack(point) / rate);
                if (rate < -1.0e-3f) to = std::min(to, limits[k].lack(point) / rate);
            }
            point += line * std::min(std::max(0.0f, from), to);
        }
        if (point.Length() <= farthest + SLACK) result = point;
    }
    return result;
}

inline Vec3 level(Vec3Arg v) { return Vec3(v.GetX(), 0, v.GetZ()); }

class Mover {
public:
    // It keeps `PADDING` from all else, and touches what is within `TOUCH` of that. It looks at most `STRIDE` ahead.
    static constexpr float PADDING = 0.02f, TOUCH = 0.001f, STRIDE = 0.25f;

    struct Contact {
        const Body *body;
        uint32 part;
        // On the obstacle, and out of it.
        Vec3 point, normal;
        float gap;
    };

    // Its centre of mass, and what it has seen within `reach` of there.
    struct Place {
        Vec3 center;
        float reach = -1;
        std::vector<const Body *> bodies;
        std::vector<Contact> contacts;
        // The way out of the characters that it is in, which are not among its contacts.
        Vec3 parting = Vec3::sZero();
    } place;

    // What it stood on in the last step, which carries it and so never pushes it.
    Entity ground{};

    Mover(const System &system, const Body &own, float min_up) : system(system), rules(*system.rules), own(own), min_up(min_up) {
        place.center = own.GetCenterOfMassPosition();
    }

    // Leaves out a family, and all that can ride on it too.
    void ignore_riding(const Entity &family) {
        ignored = family;
        place.reach = -1;
    }

    const std::vector<Contact> &contacts(float reach) {
        reach = Clamp(reach, 0.01f, STRIDE);
        if (reach > place.reach) look(reach);
        return place.contacts;
    }

    std::optional<Spot> probe(const RRayCast &ray) const { return first_spot(place.bodies, ray); }

    // Goes straight, as far as it can.
    void go(Vec3Arg way) {
        Vec3 rest = way;
        for (int tries = budget(way); tries > 0; --tries) {
            Vec3 done = rest * advance(rest);
            rest -= done;
            if (done.LengthSq() < 1.0e-9f || rest.LengthSq() < 1.0e-12f) break;
        }
    }

    // Goes along whatever is in its way. It does not climb a contact for which `is_wall` holds.
    template <class IsWall> void slide(Vec3Arg way, IsWall is_wall) {
        Vec3 rest = way;
        for (int tries = budget(way); tries > 0 && rest.LengthSq() > 1.0e-12f; --tries) {
            std::vector<HalfSpace> limits;
            for (const Contact &contact : contacts(rest.Length())) {
                if (contact.gap > TOUCH) continue;
                limits.push_back({contact.normal, 0});
                Vec3 out = level(contact.normal);
                if (contact.normal.GetY() > 1.0e-3f && out.LengthSq() > 1.0e-4f && is_wall(contact)) limits.push_back({out.Normalized(), 0});
            }
            Vec3 open = nearest_within(rest, limits, rest.Length());
            float part = open.LengthSq() > 1.0e-12f ? advance(open) : 0;
            if (part == 0) break;
            rest *= 1 - part;
        }
    }

    // Leaves whatever it is in, or would be in after the step.
    void recover() {
        contacts(0.1f);
        slide(Vec3(place.parting), [&](const Contact &contact) { return contact.normal.GetY() < min_up; });
        std::vector<HalfSpace> limits;
        float deepest = 0;
        // Of two that squeeze it, the later wins.
        for (bool is_static : {false, true})
            for (const Contact &contact : contacts(0.1f))
                if (contact.body->IsStatic() == is_static) limits.push_back({contact.normal, -contact.gap}), deepest = std::max(deepest, -contact.gap);
        if (deepest > TOUCH) go(nearest_within(Vec3::sZero(), limits, 4 * deepest));
    }

private:
    static int budget(Vec3Arg way) { return 12 + 4 * int(way.Length() / STRIDE); }

    // Moves by `way` up to the first plane, and gives the fraction.
    float advance(Vec3Arg way) {
        float length = way.Length(), part = length > STRIDE ? STRIDE / length : 1;
        for (const Contact &contact : contacts(length)) {
            float closing = -contact.normal.Dot(way), gap = std::max(contact.gap, 0.0f);
            if (closing * part > gap + TOUCH / 4) part = gap / closing;
        }
        if (part > 0) place.center += way * part, place.reach = -1;
        return part;
    }

    void look(float reach) {
        const TransformedShape whole(place.center, Quat::sIdentity(), own.GetShape(), BodyID());
        place.reach = reach;
        place.contacts.clear();
        place.parting = Vec3::sZero();
        place.bodies = system.broad_phase->within(widened(whole.GetWorldSpaceBounds(), PADDING + reach));
        auto is_left_out = [&](const Body *body) {
            const Slot &slot = rules.of(*body);
            return body->IsSensor() || !rules.allows(own, *body) || ignored != Entity{} && (slot.family == ignored || body->IsDynamic() || slot.is_character);
        };
        erase_where(place.bodies, is_left_out);

        CollideShapeSettings settings;
        settings.mMaxSeparationDistance = PADDING + reach;
        settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
        settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
        settings.mCollectFacesMode = ECollectFacesMode::CollectFaces;
        struct Hits final : CollideShapeCollector {
            void AddHit(const CollideShapeResult &hit) override { mover->add(*whole, *body, hit); }

            Mover *mover;
            const TransformedShape *whole;
            const Body *body;
        } hits;
        hits.mover = this, hits.whole = &whole;
        for (const Body *body : place.bodies) {
            hits.body = body;
            body->GetTransformedShape().CollideShape(own.GetShape(), Vec3::sReplicate(1.0f), whole.GetCenterOfMassTransform(), settings, place.center, hits);
        }
    }

    void add(const TransformedShape &whole, const Body &body, const CollideShapeResult &hit) {
        Contact contact{&body, rules.part(body, hit.mSubShapeID2), place.center + hit.mContactPointOn2,
                        -hit.mPenetrationAxis.NormalizedOr(-Vec3::sAxisY()), -hit.mPenetrationDepth - PADDING};
        const Slot &slot = rules.slots[contact.part];
        if (!rules.of(own).layers.meets(slot.layers)) return;
        if (contact.gap < PADDING) {
            const TransformedShape leaf = leaf_of(whole, hit.mSubShapeID1);
            auto gap_to = [&](const Spot &plane) { return plane.normal.Dot(farthest(leaf, -plane.normal) - plane.point) - PADDING; };
            // On a very long triangle Jolt's two points may be far apart along it, and it takes that for depth.
            if (contact.gap < -TOUCH) contact.gap = std::max(contact.gap, gap_to({contact.point, contact.normal}));
            const TransformedShape piece = leaf_of(body.GetTransformedShape(), hit.mSubShapeID2);
            // There is nothing under terrain, so the way out of it is up.
            if (piece.mShape->GetType() == EShapeType::HeightField && contact.gap < -PADDING) {
                const Vec3 up = body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, contact.point);
                if (up.Dot(contact.normal) < 0) return place.contacts.push_back({&body, contact.part, contact.point, up, gap_to({contact.point, up})});
            }
            const Seam seam(piece, hit, place.center, place.center, Vec3::sAxisY());
            if (std::optional<Spot> surface = seam.surface([&](const RRayCast &ray) { return probe(ray); })) {
                contact.normal = surface->normal;
                contact.gap = std::max(contact.gap, gap_to(*surface));
            }
        }
        // Characters that are in one another part sideways, each its own way if they are on one spot.
        if (slot.is_character && contact.gap < (contact.normal.GetY() < min_up ? -2 * PADDING : -0.2f)) {
            auto way_of = [](const Body &one) { return Quat::sRotation(Vec3::sAxisY(), 2.4f * float(one.GetID().GetIndex() % 1024)).RotateAxisX(); };
            Vec3 apart = level(place.center - body.GetCenterOfMassPosition()) + 0.001f * (way_of(own) - way_of(body));
            place.parting += apart.NormalizedOr(Vec3::sAxisX()) * std::min(-contact.gap / 2, 2 * system.dt);
            return;
        }
        const bool is_ground = slot.entity == ground, is_floor = contact.normal.GetY() >= min_up;
        // A loose body gives way to the character's own, in the step.
        if (body.IsDynamic() && !(is_ground && is_floor)) contact.gap = std::max(contact.gap, 0.0f);
        if (body.IsKinematic() && !is_ground && !is_floor)
            contact.gap -= std::max(body.GetPointVelocity(contact.point).Dot(contact.normal), 0.0f) * system.dt;
        place.contacts.push_back(contact);
    }

    const System &system;
    const Rules &rules;
    const Body &own;
    // The least upward part of a normal that it can stand on.
    const float min_up;
    Entity ignored{};
};
