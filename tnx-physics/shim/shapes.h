// Shapes. Their sizes have been checked by the caller.
#pragma once

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

#include <cstdio>

// Jolt rounds corners, which makes contacts cheap. Where two pieces of ground meet, that leaves a groove
// for small things to fall into, so theirs are sharper.
constexpr float SHARP = 0.01f;

struct ShapeSpec {
    enum Kind : uint32 { BOX, SPHERE, CAPSULE, CYLINDER, CUSTOM };

    const Shape *geometry;
    Kind kind;
    // From side to side, or a geometry's scale.
    Float3 size;
    Float3 offset;

    RefConst<Shape> make(float most_rounding) const {
        RefConst<Shape> shape = centered(most_rounding);
        if (Vec3(offset) == Vec3::sZero()) return shape;
        return new RotatedTranslatedShape(Vec3(offset), Quat::sIdentity(), shape);
    }

private:
    RefConst<Shape> centered(float most_rounding) const {
        auto rounding = [&](float least_half) { return std::min(most_rounding, least_half / 4); };
        Vec3 half = 0.5f * Vec3(size);
        float radius = half.GetX(), half_height = half.GetY();
        switch (kind) {
        case BOX:
            return new BoxShape(half, rounding(half.ReduceMin()));
        case CAPSULE:
            if (half_height > radius) return new CapsuleShape(half_height - radius, radius);
            [[fallthrough]];
        case SPHERE:
            return new SphereShape(radius);
        case CYLINDER:
            return new CylinderShape(half_height, radius, rounding(std::min(half_height, radius)));
        default:
            if (Vec3(size) == Vec3::sReplicate(1.0f)) return geometry;
            return new ScaledShape(geometry, Vec3(size));
        }
    }
};

struct Reason {
    char text[128];

    const Shape *refuse(const char *why) {
        std::snprintf(text, sizeof text, "%s", why);
        return nullptr;
    }

    // The shape, with a reference for the caller.
    const Shape *accept(const Shape::ShapeResult &result) {
        if (result.HasError()) return refuse(result.GetError().c_str());
        result.Get()->AddRef();
        return result.Get().GetPtr();
    }
};

inline Shape::ShapeResult hull_of(const Array<Vec3> &points) {
    Shape::ShapeResult result;
    // Among many points that are nearly in one plane, the builder may fail its own check.
    for (float tolerance : {0.001f, 0.004f, 0.016f}) {
        ConvexHullShapeSettings settings(points, 2 * SHARP);
        settings.mHullTolerance = tolerance;
        if ((result = settings.Create()).IsValid()) break;
    }
    if (result.IsValid() && !(result.Get()->GetVolume() > 1.0e-7f)) result.SetError("its points lie in one plane");
    return result;
}

inline Array<Vec3> vectors(Span<Float3> points) {
    Array<Vec3> list;
    for (const Float3 &point : points) list.push_back(Vec3(point));
    return list;
}

TNX_API const Shape *tnx_hull(Span<Float3> points, Reason *reason) noexcept { return reason->accept(hull_of(vectors(points))); }

// The hulls of several pieces, as one shape. A flat piece is given a `thickness`.
TNX_API const Shape *tnx_hulls(Span<Span<Float3>> pieces, float thickness, Reason *reason) noexcept {
    StaticCompoundShapeSettings compound;
    for (Span<Float3> piece : pieces) {
        Array<Vec3> points = vectors(piece);
        Shape::ShapeResult hull = hull_of(points);
        if (hull.HasError()) {
            for (const Float3 &point : piece)
                for (Vec3 axis : {Vec3::sAxisX(), Vec3::sAxisY(), Vec3::sAxisZ()}) points.push_back(Vec3(point) - axis * thickness);
            hull = hull_of(points);
        }
        if (hull.HasError() || pieces.count == 1) return reason->accept(hull);
        compound.AddShape(Vec3::sZero(), Quat::sIdentity(), hull.Get());
    }
    return reason->accept(compound.Create());
}

struct Corners {
    uint32 index[3];
};

TNX_API const Shape *tnx_mesh(Span<Float3> vertices, Span<Corners> triangles, Reason *reason) noexcept {
    IndexedTriangleList list;
    for (const Corners &corners : triangles) list.emplace_back(corners.index[0], corners.index[1], corners.index[2], 0);
    MeshShapeSettings settings(VertexList(vertices.begin(), vertices.end()), std::move(list));
    if (settings.mIndexedTriangles.empty()) return reason->refuse("none of its triangles has an area");
    return reason->accept(settings.Create());
}

// Rows of `columns` heights, a metre apart and centred on the origin.
TNX_API const Shape *tnx_height_field(Span<float> heights, uint32 columns, Reason *reason) noexcept {
    uint32 rows = uint32(heights.count / columns);
    // Jolt's is a square of at least two blocks.
    uint32 side = AlignUp(std::max({rows, columns, 4u}), 2);
    std::vector<float> square(size_t(side) * side, HeightFieldShapeConstants::cNoCollisionValue);
    for (size_t row = 0; row < rows; ++row) std::copy_n(heights.items + row * columns, columns, &square[row * side]);
    Vec3 corner(-0.5f * float(columns - 1), 0, -0.5f * float(rows - 1));
    return reason->accept(HeightFieldShapeSettings(square.data(), corner, Vec3::sReplicate(1.0f), side).Create());
}

TNX_API void tnx_release_shape(const Shape *shape) noexcept { shape->Release(); }

// Writes the corners of as many triangles as fit in `room` points, and returns how many points that is.
TNX_API size_t tnx_triangles(const Shape *shape, Float3 *out, size_t room) noexcept {
    constexpr int BATCH = Shape::cGetTrianglesMinTrianglesRequested;
    AABox everything(Vec3::sReplicate(-1.0e6f), Vec3::sReplicate(1.0e6f));
    AllHitCollisionCollector<TransformedShapeCollector> leaves;
    TransformedShape(shape->GetCenterOfMass(), Quat::sIdentity(), shape, BodyID()).CollectTransformedShapes(everything, leaves);
    size_t written = 0;
    for (const TransformedShape &leaf : leaves.mHits) {
        Shape::GetTrianglesContext context;
        leaf.GetTrianglesStart(context, everything, Vec3::sZero());
        while (room - written >= 3 * BATCH) {
            int count = leaf.GetTrianglesNext(context, int(std::min<size_t>((room - written) / 3, 1 << 20)), out + written);
            if (count == 0) break;
            written += 3 * size_t(count);
        }
    }
    return written;
}
