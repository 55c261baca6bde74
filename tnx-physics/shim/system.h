// One Jolt system. tnx chooses every body's index, and all calls but `tnx_help` come
// from one thread at a time.
#pragma once

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyActivationListener.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <Jolt/RegisterTypes.h>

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
struct TreeChurn {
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

struct Hit {
    uint32 body;
    float fraction;
    Float3 point, normal;
};

// Where a swept body has started from in the running step, and the walls that its centre may pass.
struct SweepStart {
    uint32 index;
    Float3 center;
    std::vector<const Body *> walls;
};

struct System final : BodyActivationListener {
    Trees trees;
    ObjectVsBroadPhaseLayerFilter every_tree;
    ObjectLayerPairFilter every_layer;
    Ref<Rules> rules = new Rules;
    PhysicsSystem jolt;
    OrderedBroadPhase *broad_phase = nullptr;
    std::unique_ptr<Contacts> contacts;
    Jobs jobs;
    Scratch scratch;
    float dt;
    // The most pairs, contacts and sensors' contacts in a step: each of the three.
    uint32 contact_room;

    std::vector<Ref<TwoBodyConstraint>> joints;
    // Made, but not yet in the broad phase.
    std::vector<BodyID> created;
    TreeChurn churn[2];
    size_t sensors = 0, continuous = 0;

    // The contacts that characters and sweeps have found outside Jolt's step.
    std::vector<Touch> other_touches;
    std::vector<SweepStart> sweep_starts;
    std::vector<uint32> fell_asleep, indices, words;
    std::vector<Hit> hits;

    System(float dt, uint32 contact_room)
        : scratch((size_t(contact_room) << 10) + (8 << 20)), dt(dt), contact_room(contact_room) {}

    BodyInterface &bodies() { return jolt.GetBodyInterfaceNoLock(); }

    Body *find(uint32 index) const { return index < rules->slots.size() ? rules->slots[index].body : nullptr; }

    Span<BodyID> awake() const { return {jolt.GetActiveBodiesUnsafe(EBodyType::RigidBody), jolt.GetNumActiveBodies(EBodyType::RigidBody)}; }

    void wake(Body &body) {
        if (body.IsStatic() || !body.IsInBroadPhase()) return;
        bodies().ActivateBody(body.GetID());
        body.ResetSleepTimer();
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

TNX_API System *tnx_new_system(uint32 body_room, uint32 contact_room, float dt, const Float3 *gravity) noexcept {
    auto *system = new System(dt, contact_room);
    // Jolt aborts when it runs out of tree nodes, and how full its cache gets depends on the
    // threads. With this much room, tnx's own counts always pass theirs first.
    uint32 bodies = 2 * body_room + 1024, pairs = 7 * contact_room + 2 * body_room + 32768;
    system->jolt.Init(bodies, 1, pairs, std::max(contact_room, 4u), system->trees, system->every_tree, system->every_layer);
    system->broad_phase = OrderedBroadPhase::install(system->jolt, system->trees);
    system->contacts = std::make_unique<Contacts>(*system->rules, *system->broad_phase, dt, Vec3(*gravity));
    system->jolt.SetBodyActivationListener(system);
    // At a seam between triangles Jolt would turn the normal and leave the points. seams.h mends both.
    PhysicsSettings settings;
    settings.mCheckActiveEdges = false;
    system->jolt.SetPhysicsSettings(settings);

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

TNX_API uint32 tnx_body_count(System *system) noexcept { return system->jolt.GetNumBodies(); }
