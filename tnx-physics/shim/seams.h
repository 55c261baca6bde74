// Seams: edges at which a surface goes on in another triangle, part or body. Collision detection sees
// one piece at a time, so it takes each for a real edge, which trips what slides or rolls across.
// A short ray just past the edge tells the two apart.
#pragma once

#include <Jolt/Geometry/ClosestPoint.h>

#include <optional>

// A point of a surface, and the direction out of it there.
struct Spot {
    Vec3 point, normal;
};

// Where a ray first meets one of `bodies`, unless it starts inside one.
inline std::optional<Spot> first_spot(const std::vector<const Body *> &bodies, const RRayCast &ray) {
    RayCastSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    ClosestHitCollisionCollector<CastRayCollector> closest;
    for (const Body *body : bodies)
        if (!closest.ShouldEarlyOut()) body->GetTransformedShape().CastRay(ray, settings, closest);
    if (!closest.HadHit() || closest.mHit.mFraction <= 0) return std::nullopt;
    auto is_hit = [&](const Body *body) { return body->GetID() == closest.mHit.mBodyID; };
    Vec3 point = ray.GetPointOnRay(closest.mHit.mFraction);
    Vec3 normal = (*std::find_if(bodies.begin(), bodies.end(), is_hit))->GetWorldSpaceSurfaceNormal(closest.mHit.mSubShapeID2, point);
    return Spot{point, normal.Dot(ray.mDirection) > 0 ? -normal : normal};
}

// A contact between a convex mover and one piece of the ground.
class Seam {
public:
    // The hit's points are relative to `base`. `center` is the mover's, and `velocity` is relative.
    Seam(const TransformedShape &piece, const CollideShapeResult &hit, Vec3Arg base, Vec3Arg center, Vec3Arg velocity)
        : piece(piece), hit(hit), base(base), center(center), velocity(velocity),
          point(base + hit.mContactPointOn2), normal(-hit.mPenetrationAxis.NormalizedOr(Vec3::sZero())) {}

    // The surface that the contact should be with, if it is with a seam. `probe` casts a ray at the ground.
    template <class Probe> std::optional<Spot> surface(Probe probe) const {
        if (piece.mShape->GetType() != EShapeType::Convex) {
            const Shape::SupportingFace &corners = hit.mShape2Face;
            if (corners.size() != 3) return std::nullopt;
            Vec3 up = (corners[1] - corners[0]).Cross(corners[2] - corners[0]).NormalizedOr(Vec3::sZero());
            if (up.Dot(center - base - corners[0]) < 0) up = -up;
            std::optional<Vec3> out = lean(up);
            return out ? beyond({point - up * up.Dot(point - base - corners[0]), up}, *out, probe) : std::nullopt;
        }
        // Where four boxes meet, their buried sides have seams too. The face ridden on is the one least run into.
        std::optional<Spot> best;
        const Quat turn = piece.mShapeRotation, back = turn.Conjugated();
        const Vec3 mover = back * (center - piece.mShapePositionCOM);
        each_plane([&](const Spot &face) {
            if (face.normal.Dot(mover - face.point) <= 0) return;
            const Vec3 up = turn * face.normal;
            std::optional<Vec3> out = lean(up);
            if (!out || best && best->normal.Dot(velocity) >= up.Dot(velocity)) return;
            std::optional<Vec3> edge = edge_of(face, back * (point - piece.mShapePositionCOM), back * *out);
            if (auto found = edge ? beyond({piece.mShapePositionCOM + turn * *edge, up}, *out, probe) : std::nullopt) best = found;
        });
        return best;
    }

private:
    // How far past the edge the ray is at least, and how far an edge may stand proud.
    static constexpr float PAST = 0.015f, LIP = 0.003f;
    // How far Jolt's rounding may take a contact from the true corner.
    static constexpr float ROUNDING = 0.08f;

    // The direction along a face in which the contact's normal leans, if it does.
    std::optional<Vec3> lean(Vec3Arg up) const {
        Vec3 out = normal - up * up.Dot(normal);
        return out.LengthSq() > 1.0e-6f && up.LengthSq() > 0 ? std::optional(out.Normalized()) : std::nullopt;
    }

    // Visits the planes of a convex piece, in its own frame.
    template <class Visit> void each_plane(Visit visit) const {
        auto place = [&](Vec3Arg at, Vec3Arg up) { visit(Spot{at, up}); };
        const Shape *shape = piece.mShape;
        if (shape->GetSubType() == EShapeSubType::Box) {
            Vec3 half = static_cast<const BoxShape *>(shape)->GetHalfExtent();
            for (Vec3 axis : {Vec3::sAxisX(), Vec3::sAxisY(), Vec3::sAxisZ()}) place(half * axis, axis), place(-half * axis, -axis);
        } else if (shape->GetSubType() == EShapeSubType::Cylinder) {
            Vec3 end = Vec3::sAxisY() * static_cast<const CylinderShape *>(shape)->GetHalfHeight();
            place(end, Vec3::sAxisY()), place(-end, -Vec3::sAxisY());
        } else if (shape->GetSubType() == EShapeSubType::ConvexHull) {
            Vec3 scale = piece.GetShapeScale();
            for (const Plane &plane : static_cast<const ConvexHullShape *>(shape)->GetPlanes())
                place(-plane.GetConstant() * plane.GetNormal() * scale, (plane.GetNormal() / scale).Normalized());
        }
    }

    // The point on a face's edge that `contact` is at or under, if there is one. All is in the piece's frame.
    std::optional<Vec3> edge_of(const Spot &face, Vec3Arg contact, Vec3Arg out) const {
        Vec3 above = contact - face.normal * face.normal.Dot(contact - face.point);
        if (piece.mShape->GetSubType() == EShapeSubType::Cylinder) {
            Vec3 rim = face.point + out * static_cast<const CylinderShape *>(piece.mShape.GetPtr())->GetRadius();
            return rim.IsClose(above, Square(ROUNDING)) ? std::optional(rim) : std::nullopt;
        }
        float way = ROUNDING;
        bool is_on_face = true;
        each_plane([&](const Spot &side) {
            float outside = side.normal.Dot(above - side.point), rate = side.normal.Dot(out);
            is_on_face &= outside < LIP;
            if (rate > 0.01f) way = std::min(way, -outside / rate);
        });
        return is_on_face && way < ROUNDING ? std::optional(above + out * std::max(way, 0.0f)) : std::nullopt;
    }

    // Of the two faces that meet at an edge, the one that is lower past it.
    template <class Probe> std::optional<Spot> beyond(const Spot &edge, Vec3Arg out, Probe probe) const {
        // The surface has to go on as far as the mover is. The ray finds it if it bends by under 50°.
        const float past = PAST + Clamp(out.Dot(base + hit.mContactPointOn1 - edge.point), 0.0f, 0.05f), reach = 1.2f * past;
        // It is a little to one side, as a ray that runs exactly between two triangles may miss both.
        const Vec3 beside = edge.point + (out + 0.13f * out.Cross(edge.normal)) * past;
        std::optional<Spot> next = probe(RRayCast{beside + edge.normal * reach, edge.normal * (-2 * reach)});
        if (!next || next->normal.Dot(edge.normal) < 0.5f || next->normal.Dot(edge.point - next->point) > LIP) return std::nullopt;
        if (next->normal.Dot(out) < 0.002f) return edge;
        // A ridge is a real edge for the normals between those of its faces.
        return normal.Dot(edge.normal) < next->normal.Dot(edge.normal) ? next : std::nullopt;
    }

    const TransformedShape &piece;
    const CollideShapeResult &hit;
    Vec3 base, center, velocity, point, normal;
};

// Makes a hit one with `surface`, as if the piece went on under the mover.
inline void move_hit_to(const Spot &surface, const TransformedShape &mover, const TransformedShape &piece, Vec3Arg base, CollideShapeResult &hit) {
    Vec3 up = surface.normal, level = surface.point - base, lowest = farthest(mover, -up) - base;
    Shape::SupportingFace &own = hit.mShape1Face, &other = hit.mShape2Face;
    own.clear();
    mover.GetSupportingFace(SubShapeID(), up, base, own);
    fit_cylinder_face(mover, -up, base, own);
    if (piece.mShape->GetType() == EShapeType::Convex) {
        other.clear();
        piece.GetSupportingFace(SubShapeID(), -up, base, other);
    }
    auto is_off_level = [&](Vec3Arg corner) { return std::abs(up.Dot(corner - level)) > 0.005f; };
    if (std::any_of(other.begin(), other.end(), is_off_level)) other.clear();

    // Jolt uses the two points where the faces do not overlap. A face's lowest corner may hang over a drop.
    Vec3 point = lowest;
    float least = FLT_MAX;
    for (uint at = 0; at < own.size(); ++at) {
        uint32 ends;
        Vec3 way = ClosestPoint::GetClosestPointOnLine(own[at] - hit.mContactPointOn1, own[(at + 1) % own.size()] - hit.mContactPointOn1, ends);
        if (way.LengthSq() < least) least = way.LengthSq(), point = hit.mContactPointOn1 + way;
    }
    // Past a peak, the plane of one face rises above the ground. So with no face, it comes no nearer than it was.
    if (other.empty()) level -= up * std::max(up.Dot(level - lowest) - hit.mPenetrationDepth, 0.0f);
    hit.mContactPointOn1 = point;
    hit.mContactPointOn2 = point - up * up.Dot(point - level);
    hit.mPenetrationAxis = -up;
    hit.mPenetrationDepth = up.Dot(level - lowest);
}
