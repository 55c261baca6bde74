// What tnx knows of each body and part, and which of them may collide.
#pragma once

#include <Jolt/Physics/Collision/GroupFilter.h>

#include <array>
#include <set>

using Entity = std::array<uint32, 3>;

// No body: the world, or no ground.
constexpr uint32 NO_BODY = ~0u;

struct Layers {
    // The bits that it is on, and those that it collides with.
    uint32 own = 0, mask = 0;

    bool meets(const Layers &other) const { return (own & other.mask) != 0 && (other.own & mask) != 0; }
};

// One collider. That of a part has no body: it is a shape in another's.
struct Slot {
    Body *body = nullptr;
    // The collider's, and those of all the body's shapes together.
    Layers layers, all_layers;
    float friction = 0, restitution = 0;
    // The latest step that it began awake.
    uint32 awake_in = 0;
    bool reports = false, has_parts = false, has_cylinder = false, is_held = false, is_character = false;
    // The family is what it is attached to, or else its own entity.
    Entity entity{}, family{};
};

inline float friction_of(const Slot &a, const Slot &b) { return std::sqrt(a.friction * b.friction); }
inline float restitution_of(const Slot &a, const Slot &b) { return std::max(a.restitution, b.restitution); }

// The velocity that a unit impulse along `way` gives the point of a dynamic body that is at `arm`.
inline float yield_of(const Body &body, Vec3Arg arm, Vec3Arg way) {
    Vec3 lever = arm.Cross(way);
    return body.GetMotionProperties()->GetInverseMass() + body.GetInverseInertia().Multiply3x3(lever).Dot(lever);
}

// A body's group is its index.
struct Rules final : GroupFilter {
    std::vector<Slot> slots;
    std::set<std::pair<uint32, uint32>> jointed;
    // Past the limit on contacts: whether some bodies are held in place, and whether nothing collides.
    bool holds_some = false, holds_all = false;

    const Slot &of(const Body &body) const { return slots[body.GetID().GetIndex()]; }

    // The index of the collider that one of a body's shapes comes from. The id may be a file's.
    uint32 part(const Body &body, const SubShapeID &id) const {
        auto *compound = static_cast<const CompoundShape *>(body.GetShape());
        if (!of(body).has_parts || !compound->IsSubShapeIDValid(id)) return body.GetID().GetIndex();
        SubShapeID rest;
        return compound->GetCompoundUserData(compound->GetSubShapeIndexFromID(id, rest));
    }

    bool allows(uint32 a, uint32 b) const {
        return slots[a].all_layers.meets(slots[b].all_layers) && slots[a].family != slots[b].family &&
               (jointed.empty() || jointed.count(std::minmax(a, b)) == 0);
    }

    bool allows(const Body &a, const Body &b) const { return allows(a.GetID().GetIndex(), b.GetID().GetIndex()); }

    bool CanCollide(const CollisionGroup &first, const CollisionGroup &second) const override {
        uint32 a = first.GetGroupID(), b = second.GetGroupID();
        if (holds_some) {
            auto is_free = [&](uint32 index) { return !slots[index].is_held && slots[index].body->IsDynamic(); };
            if (holds_all || (slots[a].is_held || slots[b].is_held) && !is_free(a) && !is_free(b)) return false;
        }
        return allows(a, b);
    }
};
