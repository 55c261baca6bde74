// Bodies, by index. A call for an index that has no body does nothing.
#pragma once

#include <Jolt/Physics/Body/BodyCreationSettings.h>

struct BodySpec {
    ShapeSpec shape;
    // Tells apart the lists of parts that it may be made with.
    uint64 parts_hash;
    Entity entity, family;
    Layers layers;
    float mass, friction, restitution, linear_damping, angular_damping, gravity_scale;
    uint8 motion, sequence;
    bool is_sensor, reports, is_continuous, is_upright, is_character;
};

// Another collider, as a shape of a body.
struct Part {
    BodySpec spec;
    Pose offset;
    uint32 index;
};

// What Jolt's `SaveBodyState` writes, word by word. A static body's ends after the rotation.
struct BodyState {
    uint32 words[34];
};

inline Slot slot_of(const BodySpec &spec) {
    Slot slot;
    slot.layers = slot.all_layers = spec.layers;
    slot.friction = spec.friction, slot.restitution = spec.restitution;
    slot.reports = spec.reports, slot.has_cylinder = spec.shape.kind == ShapeSpec::CYLINDER;
    slot.is_character = spec.is_character;
    slot.entity = spec.entity, slot.family = spec.family;
    return slot;
}

// Makes a body, asleep. It joins the others in `tnx_commit`.
TNX_API void tnx_create_body(System *system, uint32 index, const BodySpec *spec, const Pose *pose, Span<Part> parts) noexcept {
    auto motion = EMotionType(spec->motion);
    ObjectLayer tree = motion == EMotionType::Static ? Trees::STATIC : Trees::MOVING;
    std::vector<Slot> &slots = system->rules->slots;
    auto fill = [&](uint32 at, const Slot &slot) {
        if (at >= slots.size()) slots.resize(at + 1);
        if (slots[at].body == nullptr) slots[at] = slot;
    };
    Slot own = slot_of(*spec);
    RefConst<Shape> shape = spec->shape.make(motion == EMotionType::Dynamic || spec->is_character ? cDefaultConvexRadius : SHARP);
    if (parts.count > 0) {
        StaticCompoundShapeSettings compound;
        compound.AddShape(Vec3::sZero(), Quat::sIdentity(), shape, index);
        for (const Part &part : parts) {
            compound.AddShape(part.offset.point(), part.offset.turn(), part.spec.shape.make(SHARP), part.index);
            fill(part.index, slot_of(part.spec));
            own.all_layers = {own.all_layers.own | part.spec.layers.own, own.all_layers.mask | part.spec.layers.mask};
            own.has_cylinder |= part.spec.shape.kind == ShapeSpec::CYLINDER;
        }
        Shape::ShapeResult result = compound.Create();
        if ((own.has_parts = result.IsValid())) shape = result.Get();
    }
    BodyCreationSettings settings(shape, pose->point(), pose->turn(), motion, tree);
    // Merging would give the contacts of several parts the surface and the name of one.
    settings.mUseManifoldReduction = !own.has_parts;
    settings.mCollisionGroup = CollisionGroup(system->rules, index, 0);
    settings.mIsSensor = spec->is_sensor;
    if (motion == EMotionType::Dynamic) {
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = spec->mass;
        settings.mLinearDamping = spec->linear_damping;
        settings.mAngularDamping = spec->angular_damping;
        settings.mGravityFactor = spec->gravity_scale;
        if (spec->is_continuous && !spec->is_sensor) settings.mMotionQuality = EMotionQuality::LinearCast;
        if (spec->is_upright) settings.mAllowedDOFs = EAllowedDOFs::TranslationX | EAllowedDOFs::TranslationY | EAllowedDOFs::TranslationZ;
    } else {
        // A mesh has no mass of its own, and a kinematic body needs none.
        settings.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(Vec3::sReplicate(1.0f), 1.0f);
    }
    own.body = system->bodies().CreateBodyWithID(BodyID(index, spec->sequence), settings);
    if (own.body == nullptr) return;
    fill(index, own);
    system->sensors += own.body->IsSensor(), system->continuous += is_continuous(*own.body);
    system->created.push_back(own.body->GetID());
}

// Brings the broad phase up to date. It comes before any query, step or removal.
TNX_API void tnx_commit(System *system) noexcept {
    std::vector<BodyID> &created = system->created;
    if (created.empty()) return;
    BodyInterface::AddState batch = system->bodies().AddBodiesPrepare(created.data(), int(created.size()));
    system->bodies().AddBodiesFinalize(created.data(), int(created.size()), batch, EActivation::DontActivate);
    size_t added[2] = {};
    for (BodyID id : created) ++added[system->find(id.GetIndex())->GetObjectLayer()];
    created.clear();
    // Restores may come many times with no step between.
    bool is_due = false;
    for (ObjectLayer tree : {Trees::STATIC, Trees::MOVING})
        is_due |= system->churn[tree].add(added[tree], system->jolt.GetMaxBodies() / 16);
    if (is_due) {
        system->broad_phase->Optimize();
        system->broad_phase->FrameSync();
        for (TreeChurn &tree : system->churn) tree.rebuild();
    }
}

// Returns whether a joint held one of them, in which case all joints are gone too.
TNX_API bool tnx_destroy_bodies(System *system, Span<uint32> indices) noexcept {
    tnx_commit(system);
    std::vector<BodyID> ids;
    for (uint32 index : indices) {
        if (Body *body = system->find(index)) {
            ids.push_back(body->GetID());
            --system->churn[body->GetObjectLayer()].present;
            system->sensors -= body->IsSensor(), system->continuous -= is_continuous(*body);
            system->rules->slots[index] = {};
        }
    }
    if (ids.empty()) return false;
    auto is_gone = [&](const Body *body) { return body != &Body::sFixedToWorld && !system->find(body->GetID().GetIndex()); };
    auto is_loose = [&](const auto &joint) { return is_gone(joint->GetBody1()) || is_gone(joint->GetBody2()); };
    bool was_jointed = std::any_of(system->joints.begin(), system->joints.end(), is_loose);
    if (was_jointed) tnx_clear_joints(system);
    system->bodies().RemoveBodies(ids.data(), int(ids.size()));
    // Jolt searches its free list from the last freed, and tnx takes the lowest index first.
    std::sort(ids.begin(), ids.end(), [](BodyID a, BodyID b) { return a.GetIndex() > b.GetIndex(); });
    system->bodies().DestroyBodies(ids.data(), int(ids.size()));
    return was_jointed;
}

TNX_API void tnx_save_body(System *system, uint32 index, BodyState *state, Pose *pose) noexcept {
    const Body *body = system->find(index);
    if (body == nullptr) return;
    WordWriter writer(system->words);
    system->jolt.SaveBodyState(*body, writer);
    std::memcpy(state->words, writer.written().items, std::min(sizeof *state, 4 * writer.written().count));
    *pose = Pose::of(body->GetPosition(), body->GetRotation());
}

TNX_API void tnx_load_body(System *system, uint32 index, const BodyState *state) noexcept {
    Body *body = system->find(index);
    if (body == nullptr) return;
    BodyState sound = *state;
    // Its two flags: whether it is awake, and whether it may sleep.
    sound.words[0] = sound.words[0] != 0 && !body->IsStatic();
    sound.words[std::size(sound.words) - 1] = 1;
    WordReader reader({sound.words, std::size(sound.words)});
    system->jolt.RestoreBodyState(*body, reader);
}

TNX_API void tnx_wake(System *system, uint32 index) noexcept {
    if (Body *body = system->find(index)) system->wake(*body);
}

// Wakes what may rest on a body, or be in its way.
TNX_API void tnx_wake_around(System *system, uint32 index) noexcept {
    const Body *body = system->find(index);
    if (body == nullptr) return;
    AllHitCollisionCollector<CollideShapeBodyCollector> near;
    system->broad_phase->CollideAABox(widened(body->GetWorldSpaceBounds(), 0.05f), near, SpecifiedBroadPhaseLayerFilter(BroadPhaseLayer(Trees::MOVING)), {});
    for (BodyID id : near.mHits) system->wake(*system->find(id.GetIndex()));
}

// Leaves a body out of the next step. It loses its velocity.
TNX_API void tnx_freeze(System *system, uint32 index) noexcept {
    if (Body *body = system->find(index)) system->bodies().DeactivateBody(body->GetID());
}

TNX_API void tnx_place(System *system, uint32 index, const Pose *pose) noexcept {
    if (Body *body = system->find(index))
        system->bodies().SetPositionAndRotation(body->GetID(), pose->point(), pose->turn(), EActivation::DontActivate);
}

// Gives a kinematic body the velocity that takes it to `target` in one step.
TNX_API void tnx_steer(System *system, uint32 index, const Pose *target) noexcept {
    Body *body = system->find(index);
    if (body == nullptr || !body->IsKinematic()) return;
    body->MoveKinematic(target->point(), target->turn(), system->dt);
    body->SetLinearVelocityClamped(body->GetLinearVelocity());
    body->SetAngularVelocityClamped(body->GetAngularVelocity());
}

// Gives a kinematic body the motion of the point of another that it is at.
TNX_API void tnx_move_with(System *system, uint32 index, uint32 leader) noexcept {
    Body *body = system->find(index);
    const Body *other = system->find(leader);
    if (body == nullptr || other == nullptr || !body->IsKinematic()) return;
    body->SetLinearVelocityClamped(other->GetPointVelocity(body->GetCenterOfMassPosition()));
    body->SetAngularVelocityClamped(other->GetAngularVelocity());
}

// Either may be null, to leave it as it is.
TNX_API void tnx_set_velocity(System *system, uint32 index, const Float3 *linear, const Float3 *angular) noexcept {
    Body *body = system->find(index);
    if (body == nullptr || body->IsStatic()) return;
    if (linear != nullptr) body->SetLinearVelocityClamped(Vec3(*linear));
    if (angular != nullptr) body->SetAngularVelocityClamped(Vec3(*angular));
}

TNX_API void tnx_add_impulse(System *system, uint32 index, const Float3 *linear, const Float3 *angular) noexcept {
    Body *body = system->find(index);
    if (body == nullptr || !body->IsDynamic()) return;
    body->AddImpulse(Vec3(*linear));
    body->AddAngularImpulse(Vec3(*angular));
}

TNX_API void tnx_add_force(System *system, uint32 index, const Float3 *force, const Float3 *torque) noexcept {
    Body *body = system->find(index);
    if (body == nullptr || !body->IsDynamic() || !body->IsActive()) return;
    body->AddForce(Vec3(*force));
    body->AddTorque(Vec3(*torque));
}
