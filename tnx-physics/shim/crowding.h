// Past the limit on contacts, the bodies with the most neighbours are held in place for a step.
// Others still run into them. The choice follows from the bodies' bounds alone.
#pragma once

// Marks them, and gives them in order. Each round after the first halves how many neighbours that takes.
TNX_API Span<uint32> tnx_hold_crowded(System *system, uint32 round) noexcept {
    constexpr uint32 MOST = 1024;
    Rules &rules = *system->rules;
    std::vector<uint32> neighbours(rules.slots.size());
    std::vector<uint64> awake_pairs(MOST + 1);
    uint32 most = 0;
    for (uint32 index = 0; index < neighbours.size(); ++index) {
        const Body *body = system->find(index);
        if (body == nullptr || !body->IsDynamic()) continue;
        auto is_neighbour = [&](const Body &other) { return rules.allows(*body, other); };
        neighbours[index] = system->broad_phase->count(widened(body->GetWorldSpaceBounds(), 0.02f), MOST, is_neighbour);
        most = std::max(most, neighbours[index]);
        if (body->IsActive()) awake_pairs[neighbours[index]] += neighbours[index];
    }
    uint32 threshold = 0;
    for (uint64 pairs = 0; threshold < MOST && threshold <= most && (pairs += awake_pairs[threshold]) <= system->contact_room;) ++threshold;
    for (uint32 halvings = 0; halvings < round && threshold > 0; ++halvings) threshold /= 2;

    system->indices.clear();
    for (uint32 index = 0; index < neighbours.size(); ++index) {
        const Body *body = system->find(index);
        if (body == nullptr || !body->IsDynamic() || neighbours[index] < threshold) continue;
        rules.slots[index].is_held = true;
        system->indices.push_back(index);
    }
    rules.holds_all = threshold == 0;
    rules.holds_some = rules.holds_all || !system->indices.empty();
    return span_of(system->indices);
}
