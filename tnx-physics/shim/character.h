// The character controller. A character is a kinematic body, so that rays, sensors and other
// characters find it. Jolt's controller is made anew for each move, so it holds no state of its own.
#pragma once

#include <Jolt/Physics/Character/CharacterVirtual.h>

struct Gait {
    Float3 walk;
    float jump, max_slope, step_height, mass, strength, gravity_scale;
};

struct Footing {
    static constexpr uint32 NO_GROUND = ~0u;

    Float3 velocity;
    // Upwards, from jumps and gravity alone.
    float rise;
    uint32 ground;
};

struct Obstacles final : BodyFilter {
    Obstacles(const Rules &rules, uint32 own) : rules(rules), own(own) {}

    bool ShouldCollideLocked(const Body &body) const override {
        uint32 index = body.GetID().GetIndex();
        return index != own && index != ignored && !body.IsSensor() && rules.allows(own, index);
    }

    const Rules &rules;
    uint32 own, ignored = Footing::NO_GROUND;
};

// Makes the ground stand still, for a move that is relative to it.
struct Stillness final : CharacterContactListener {
    void OnAdjustBodyVelocity(const CharacterVirtual *, const Body &body, Vec3 &linear, Vec3 &angular) override {
        if (body.GetID() == ground) linear = angular = Vec3::sZero();
    }

    BodyID ground;
};

inline CharacterVirtualSettings character_settings(const Shape *shape, const Gait &gait) {
    CharacterVirtualSettings settings;
    settings.mShape = shape;
    settings.mMaxSlopeAngle = gait.max_slope;
    settings.mMass = gait.mass;
    settings.mMaxStrength = gait.strength;
    // Only what touches its rounded foot can carry it.
    AABox box = shape->GetLocalBounds();
    float ankle = shape->GetCenterOfMass().GetY() + box.mMin.GetY() + box.GetExtent().ReduceMin();
    settings.mSupportingVolume = Plane(Vec3::sAxisY(), -ankle);
    return settings;
}

TNX_API void tnx_walk(System *system, uint32 index, const Gait *gait, Footing *footing) noexcept {
    constexpr float TERMINAL_SPEED = 100;
    Body *body = system->find(index);
    if (body == nullptr) return;
    const float dt = system->dt;
    const Vec3 up = Vec3::sAxisY(), start = body->GetPosition();
    const Vec3 gravity = up * (gait->gravity_scale * system->jolt.GetGravity().GetY());
    Obstacles obstacles(*system->rules, index);
    const CharacterVirtualSettings settings = character_settings(body->GetShape(), *gait);
    CharacterVirtual character(&settings, start, Quat::sIdentity(), &system->jolt);
    CharacterVirtual::ExtendedUpdateSettings steps;
    steps.mWalkStairsStepUp = up * gait->step_height;
    steps.mStickToFloorStepDown = -up * std::max(gait->step_height, 0.1f);

    character.RefreshContacts({}, {}, obstacles, {}, system->scratch);
    bool was_grounded = footing->ground != Footing::NO_GROUND;
    // The ground may have sunk in the step since the last move.
    if (was_grounded && !character.IsSupported()) character.StickToFloor(steps.mStickToFloorStepDown, {}, {}, obstacles, {}, system->scratch);

    auto is_on_ground = [&] { return character.GetGroundState() == CharacterBase::EGroundState::OnGround; };
    auto is_lifting_off = [&](float rise) { return rise > 0 && rise - character.GetGroundVelocity().GetY() > 0.1f; };
    const bool stands = is_on_ground() && (was_grounded || !is_lifting_off(footing->rise));
    const bool jumps = stands && gait->jump > 0;
    const Vec3 carried = stands ? character.GetGroundVelocity() : Vec3::sZero();
    float rise = jumps ? gait->jump : stands ? 0 : footing->rise;
    // On the ground, gravity would only slide it down slopes.
    if (!stands || jumps) rise = Clamp(rise + gravity.GetY() * dt, -TERMINAL_SPEED, TERMINAL_SPEED);

    Stillness stillness;
    if (stands) stillness.ground = character.GetGroundBodyID();
    character.SetListener(&stillness);
    character.SetLinearVelocity(up * rise + Vec3(gait->walk));
    character.ExtendedUpdate(dt, gravity, steps, {}, {}, obstacles, {}, system->scratch);
    bool has_landed = is_on_ground() && !jumps && (stands || !is_lifting_off(rise));
    uint32 ground = has_landed ? character.GetGroundBodyID().GetIndex() : Footing::NO_GROUND;
    for (const CharacterVirtual::Contact &contact : character.GetActiveContacts())
        if (contact.mHadCollision && contact.mContactNormal.GetY() < -0.7f) rise = std::min(rise, 0.0f);

    // The ground makes its own move only in the step, so until then it would be in the way.
    if (carried != Vec3::sZero()) {
        obstacles.ignored = stillness.ground.GetIndex();
        character.SetLinearVelocity(carried);
        character.Update(dt, Vec3::sZero(), {}, {}, obstacles, {}, system->scratch);
    }
    *footing = {plain((character.GetPosition() - start) / dt), rise + carried.GetY(), ground};
    if (character.GetPosition() != start) {
        system->bodies().SetPosition(body->GetID(), character.GetPosition(), EActivation::DontActivate);
        system->wake(*body);
    }
}
