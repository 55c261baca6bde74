// The step, and what it has done.
#pragma once

// Comes before `tnx_step` and `tnx_help`.
TNX_API void tnx_begin_step(System *system, uint32 threads) noexcept {
    system->jobs.concurrency = int(threads);
    system->jobs.is_stepping = true;
    system->jolt.SetContactListener(system->contacts.get());
    system->jobs.wrap = [system](std::string_view name, const JobSystem::JobFunction &work) -> JobSystem::JobFunction {
        if (name == "ResolveCCDContacts") return [=] { SweptPairs::resolve(*system), work(); };
        // The listener has seen every contact by now. Jolt would go through all the old ones for it.
        if (name == "ContactRemovedCallbacks") return [=] { system->jolt.SetContactListener(nullptr), work(); };
        return work;
    };
    system->fell_asleep.clear();
    system->broad_phase->begin_step(system->dt, system->contact_room);
    for (TreeChurn &tree : system->churn) tree.rebuild();
    Contacts &contacts = *system->contacts;
    contacts.touches.clear();
    contacts.sensor_manifolds = 0;
    ++contacts.step;
    for (BodyID id : system->awake()) system->rules->slots[id.GetIndex()].awake_in = contacts.step;
}

// False if there were too many contacts, in which case the results mean nothing.
TNX_API bool tnx_step(System *system) noexcept {
    EPhysicsUpdateError error = system->jolt.Update(system->dt, 1, &system->scratch, &system->jobs);
    system->jobs.is_stepping = false;
    bring_back_through_walls(*system);
    Rules &rules = *system->rules;
    if (rules.holds_some)
        for (Slot &slot : rules.slots) slot.is_held = false;
    rules.holds_some = rules.holds_all = false;
    return error == EPhysicsUpdateError::None && std::max<uint32>(system->broad_phase->pairs, system->contacts->sensor_manifolds) <= system->contact_room;
}

// Runs jobs until the step has ended.
TNX_API void tnx_help(System *system) noexcept { system->jobs.help(); }

// The bodies that are awake, and if asked those that the last step put to sleep. They have no order.
TNX_API Span<uint32> tnx_awake(System *system, bool with_fallen_asleep) noexcept {
    system->indices.clear();
    if (with_fallen_asleep) system->indices = system->fell_asleep;
    for (BodyID id : system->awake()) system->indices.push_back(id.GetIndex());
    return span_of(system->indices);
}

template struct Span<Touch>;

// The last step's contacts that are reported. They have no order.
TNX_API Span<Touch> tnx_touches(System *system) noexcept { return span_of(system->contacts->touches); }

// The same for those that characters and sweeps have found since the last call.
TNX_API Span<Touch> tnx_take_other_touches(System *system) noexcept {
    system->contacts->touches = std::exchange(system->other_touches, {});
    return tnx_touches(system);
}
