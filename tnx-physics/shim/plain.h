// The plain values that every part of the interface shares.
#pragma once

#include <Jolt/Geometry/AABox.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#define TNX_API extern "C"

using namespace JPH;

struct Pose {
    Float3 position;
    float rotation[4];

    static Pose of(Vec3Arg position, QuatArg q) {
        return {{position.GetX(), position.GetY(), position.GetZ()}, {q.GetX(), q.GetY(), q.GetZ(), q.GetW()}};
    }
    Vec3 point() const { return Vec3(position); }
    Quat turn() const { return Quat(rotation[0], rotation[1], rotation[2], rotation[3]).Normalized(); }
};

// A list that the shim owns until its next call.
template <class T> struct Span {
    const T *items;
    size_t count;

    const T *begin() const { return items; }
    const T *end() const { return items + count; }
};

// MSVC lets a C function return one only if it is instantiated already, so each such kind has a line like this.
template struct Span<uint32>;

template <class T> Span<T> span_of(const std::vector<T> &list) { return {list.data(), list.size()}; }

inline Float3 plain(Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }

struct Bounds {
    Float3 min, max;
};

inline AABox widened(AABox box, float margin) {
    box.ExpandBy(Vec3::sReplicate(margin));
    return box;
}

// All that a box covers as it moves by `travel`.
inline AABox swept(const AABox &box, Vec3Arg travel) {
    return AABox(box.mMin + Vec3::sMin(travel, Vec3::sZero()), box.mMax + Vec3::sMax(travel, Vec3::sZero()));
}

template <class List, class Test> void erase_where(List &list, Test test) { list.erase(std::remove_if(list.begin(), list.end(), test), list.end()); }
