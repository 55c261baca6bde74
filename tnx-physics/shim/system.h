// One Jolt system, and its step. tnx chooses every body's index, and all calls but `tnx_help` come
// from one thread at a time.
#pragma once

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/RegisterTypes.h>

#include <set>

// Static bodies have a tree of their own, which moving ones do not disturb.
struct Trees final : BroadPhaseLayerInterface {
    static constexpr ObjectLayer STATIC = 0, MOVING = 1;

    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(uint8(layer)); }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char *GetBroadPhaseLayerName(BroadPhaseLayer) const override { return "tnx"; }
#endif
};

// What has joined one tree since Jolt last rebuilt it. Only a rebuild frees nodes, and Jolt aborts
// when it has none left.
struct Clutter {
    size_t present = 0, batches = 0, added = 0;

    // Says whether a rebuild is due.
    bool add(size_t bodies, size_t room) {
        if (bodies == 0) return false;
        present += bodies;
        added += bodies;
        return ++batches > 8 || added > room;
    }

    // Jolt's rebuilds pass over a tree that has no bodies.
    void rebuild() {
        if (present > 0) batches = added = 0;
    }
};

struct Slot {
    Body *body = nullptr;
    // One bit, and the bits that it collides with.
    uint32 layer = 0, mask = 0;
    bool reports = false;
};

// Which bodies may collide. A body's group is its index.
struct Rules final : GroupFilter {
    std::vector<Slot> slots;
    std::set<std::pair<uint32, uint32>> jointed;

    bool allows(uint32 a, uint32 b) const {
        bool layers_match = (slots[a].layer & slots[b].mask) != 0 && (slots[b].layer & slots[a].mask) != 0;
        return layers_match && (jointed.empty() || jointed.count(std::minmax(a, b)) == 0);
    }

    bool CanCollide(const CollisionGroup &a, const CollisionGroup &b) const override {
        return allows(a.GetGroupID(), b.GetGroupID());
    }
};

struct Touch {
    uint32 bodies[2];
    Float3 point, normal;
    float speed;
};

struct Hit {
    uint32 body;
    float fraction;
    Float3 point, normal;
};

struct System final : ContactListener, BodyActivationListener {
    Trees trees;
    ObjectVsBroadPhaseLayerFilter every_tree;
    ObjectLayerPairFilter every_layer;
    Ref<Rules> rules = new Rules;
    PhysicsSystem jolt;
    OrderedBroadPhase *broad_phase = nullptr;
    Jobs jobs;
    Scratch scratch;
    float dt;
    uint32 max_contacts;

    std::vector<Ref<TwoBodyConstraint>> joints;
    // Made, but not yet in the broad phase.
    std::vector<BodyID> created;
    Clutter clutter[2];
    size_t reporters = 0;

    std::mutex touches_mutex;
    std::vector<Touch> touches;
    std::vector<uint32> fell_asleep, indices, words;
    std::vector<Hit> hits;

    System(float dt, uint32 max_contacts)
        : scratch((size_t(max_contacts) << 10) + (8 << 20)), dt(dt), max_contacts(max_contacts) {}

    BodyInterface &bodies() { return jolt.GetBodyInterfaceNoLock(); }

    Body *find(uint32 index) const { return index < rules->slots.size() ? rules->slots[index].body : nullptr; }

    void wake(Body &body) {
        if (body.IsStatic() || !body.IsInBroadPhase()) return;
        bodies().ActivateBody(body.GetID());
        body.ResetSleepTimer();
    }

    void OnContactAdded(const Body &a, const Body &b, const ContactManifold &manifold, ContactSettings &) override {
        uint32 first = a.GetID().GetIndex(), second = b.GetID().GetIndex();
        if (!rules->slots[first].reports && !rules->slots[second].reports) return;
        Vec3 point = Vec3::sZero(), normal = manifold.mWorldSpaceNormal;
        for (Vec3 corner : manifold.mRelativeContactPointsOn1) point += corner;
        point = manifold.mBaseOffset + point / float(std::max(1u, manifold.mRelativeContactPointsOn1.size()));
        float speed = (a.GetPointVelocity(point) - b.GetPointVelocity(point)).Dot(normal);
        std::lock_guard lock(touches_mutex);
        touches.push_back({{std::min(first, second), std::max(first, second)}, plain(point), plain(first < second ? normal : -normal), speed});
    }

    void OnContactPersisted(const Body &a, const Body &b, const ContactManifold &manifold, ContactSettings &settings) override {
        OnContactAdded(a, b, manifold, settings);
    }

    void OnBodyActivated(const BodyID &, uint64) override {}

    // Jolt holds its lock on the active list here.
    void OnBodyDeactivated(const BodyID &id, uint64) override { fell_asleep.push_back(id.GetIndex()); }
};

static void say_nothing(const char *, ...) {}

// Jolt uses what it allocates without looking.
static void *or_abort(void *memory, size_t bytes) {
    if (memory != nullptr || bytes == 0) return memory;
    std::fprintf(stderr, "out of memory: physics cannot allocate %zu bytes\n", bytes);
    std::abort();
}

static void check_allocations() {
    static const AllocateFunction plain = Allocate;
    static const AlignedAllocateFunction aligned = AlignedAllocate;
    Allocate = [](size_t bytes) { return or_abort(plain(bytes), bytes); };
    AlignedAllocate = [](size_t bytes, size_t alignment) { return or_abort(aligned(bytes, alignment), bytes); };
}

// Whether Jolt was compiled as the shim was. If so it is ready.
TNX_API bool tnx_start() noexcept {
    if (!VerifyJoltVersionID()) return false;
    RegisterDefaultAllocator();
    check_allocations();
    Trace = say_nothing;
#ifdef JPH_ENABLE_ASSERTS
    AssertFailed = [](const char *expression, const char *message, const char *file, uint line) {
        // Too many contacts, which `tnx_step` reports.
        if (std::strstr(expression, "EPhysicsUpdateError::None") != nullptr) return false;
        std::fprintf(stderr, "%s:%u: Jolt asserts %s %s\n", file, line, expression, message ? message : "");
        return true;
    };
#endif
    if (Factory::sInstance == nullptr) {
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    return true;
}

// The words start with `EStateRecorderState::Contacts`, and no more pairs follow than fit.
TNX_API void tnx_load_contacts(System *system, Span<uint32> words) noexcept {
    WordReader reader(words);
    system->jolt.RestoreState(reader);
}

TNX_API Span<uint32> tnx_save_contacts(System *system) noexcept {
    WordWriter writer(system->words);
    system->jolt.SaveState(writer, EStateRecorderState::Contacts);
    return writer.written();
}

TNX_API System *tnx_new_system(uint32 max_bodies, uint32 max_contacts, float dt, const Float3 *gravity) noexcept {
    auto *system = new System(dt, max_contacts);
    // Jolt aborts when it runs out of tree nodes, and how full its cache gets depends on the
    // threads. With this much room, tnx's own limits are always reached first.
    uint32 body_room = 2 * max_bodies + 1024, pair_room = 2 * max_contacts + 32768;
    system->jolt.Init(body_room, 1, pair_room, std::max(max_contacts, 4u), system->trees, system->every_tree, system->every_layer);
    system->broad_phase = OrderedBroadPhase::install(system->jolt, system->trees);
    system->jolt.SetBodyActivationListener(system);

    // Jolt scales its warm start by the previous dt, which must not tell a new system from an old.
    WordWriter writer(system->words);
    writer.Write(EStateRecorderState::Global);
    writer.Write(dt);
    writer.Write(*gravity);
    WordReader reader(writer.written());
    system->jolt.RestoreState(reader);
    const uint32 no_contacts = uint32(EStateRecorderState::Contacts);
    tnx_load_contacts(system, {&no_contacts, 1});
    return system;
}

TNX_API void tnx_clear_joints(System *system) noexcept {
    for (; !system->joints.empty(); system->joints.pop_back()) system->jolt.RemoveConstraint(system->joints.back());
    system->rules->jointed.clear();
}

TNX_API void tnx_delete_system(System *system) noexcept {
    tnx_clear_joints(system);
    delete system;
}

// Comes before `tnx_step` and `tnx_help`.
TNX_API void tnx_begin_step(System *system, uint32 threads) noexcept {
    system->jobs.concurrency = int(threads);
    system->jobs.is_stepping = true;
    system->touches.clear();
    system->fell_asleep.clear();
    system->broad_phase->pairs = 0;
    for (Clutter &tree : system->clutter) tree.rebuild();
    system->jolt.SetContactListener(system->reporters > 0 ? system : nullptr);
}

// False if there were too many contacts, in which case the results mean nothing.
TNX_API bool tnx_step(System *system) noexcept {
    EPhysicsUpdateError error = system->jolt.Update(system->dt, 1, &system->scratch, &system->jobs);
    system->jobs.is_stepping = false;
    return error == EPhysicsUpdateError::None && system->broad_phase->pairs <= system->max_contacts;
}

// Runs jobs until the step has ended.
TNX_API void tnx_help(System *system) noexcept { system->jobs.help(); }

// The bodies that are awake, and if asked those that the last step put to sleep. They have no order.
TNX_API Span<uint32> tnx_awake(System *system, bool with_fallen_asleep) noexcept {
    system->indices.clear();
    if (with_fallen_asleep) system->indices = system->fell_asleep;
    const BodyID *awake = system->jolt.GetActiveBodiesUnsafe(EBodyType::RigidBody);
    uint32 count = system->jolt.GetNumActiveBodies(EBodyType::RigidBody);
    for (BodyID id : Span<BodyID>{awake, count}) system->indices.push_back(id.GetIndex());
    return span_of(system->indices);
}

// The last step's contacts that are reported. They have no order.
TNX_API Span<Touch> tnx_touches(System *system) noexcept { return span_of(system->touches); }

TNX_API uint32 tnx_body_count(System *system) noexcept { return system->jolt.GetNumBodies(); }
