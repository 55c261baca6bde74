// The plain shape behind a contact, and the face with which it touches.
#pragma once

#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/Collision/TransformedShape.h>

// The convex shape, mesh or height field that `id` is in.
inline TransformedShape leaf_of(TransformedShape shape, SubShapeID id) {
    while (shape.mShape->GetType() == EShapeType::Compound || shape.mShape->GetType() == EShapeType::Decorated) {
        SubShapeID rest;
        shape = shape.GetSubShapeTransformedShape(id, rest);
        id = rest;
    }
    return shape;
}

// The point of a convex leaf that is farthest along a unit vector. Its corners are rounded, as in contacts.
inline Vec3 farthest(const TransformedShape &leaf, Vec3Arg direction) {
    ConvexShape::SupportBuffer buffer;
    auto *convex = static_cast<const ConvexShape *>(leaf.mShape.GetPtr());
    auto *support = convex->GetSupportFunction(ConvexShape::ESupportMode::ExcludeConvexRadius, buffer, leaf.GetShapeScale());
    return leaf.mShapePositionCOM + leaf.mShapeRotation * support->GetSupport(leaf.mShapeRotation.Conjugated() * direction) + direction * support->GetConvexRadius();
}

// Jolt 5.0 takes a cylinder's end for an octagon that is fixed to it, so a tilted disc sinks in
// between two corners. This turns a corner to where the rim is lowest. The face is relative to `base`.
inline void fit_cylinder_face(const TransformedShape &leaf, Vec3Arg outward, Vec3Arg base, Shape::SupportingFace &face) {
    if (leaf.mShape->GetSubType() != EShapeSubType::Cylinder) return;
    auto *cylinder = static_cast<const CylinderShape *>(leaf.mShape.GetPtr());
    Vec3 axis = leaf.mShapeRotation.RotateAxisY(), center = leaf.mShapePositionCOM - base;
    float along = axis.Dot(outward);
    Vec3 radial = outward - along * axis;
    float across = radial.Length();
    if (along < 0) axis = -axis;
    // Corners that stay put while it lies flat keep their warm start.
    radial = across > 0.02f ? radial / across : leaf.mShapeRotation.RotateAxisX();
    Vec3 end = axis * cylinder->GetHalfHeight(), rim = radial * cylinder->GetRadius();
    face.clear();
    if (across > std::abs(along)) {
        face.push_back(center + rim + end);
        face.push_back(center + rim - end);
        return;
    }
    for (int quarter = 0; quarter < 4; ++quarter) {
        Vec3 next = axis.Cross(rim);
        face.push_back(center + end + rim);
        face.push_back(center + end + 0.70710678f * (rim + next));
        rim = next;
    }
}
