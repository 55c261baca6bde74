// Joints, by their place in one list, which is also the order in which they are solved.
#pragma once

#include <Jolt/Physics/Constraints/ConeConstraint.h>
#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>

struct JointSpec {
    enum Kind : uint32 { FIXED, HINGE, SLIDER, DISTANCE, BALL, CONE };

    Kind kind;
    uint32 body, other;
    // In the body's frame.
    Float3 anchor, axis;
    // The same anchor in the other's frame, and the turn from the body's frame to that.
    Pose rest;
    float min, max, motor_speed, motor_force;
    bool collides;
};

// The impulses that start the next solve. They follow one flag in a constraint's saved state.
struct JointState {
    uint32 words[7];
};

// Jolt's first body is the other one, so that angles and speeds are the body's own.
inline TwoBodyConstraint *make_joint(const JointSpec &spec, Body &other, Body &body) {
    auto anchored = [&](auto &settings) {
        settings.mSpace = EConstraintSpace::LocalToBodyCOM;
        settings.mPoint1 = spec.rest.point() - other.GetShape()->GetCenterOfMass();
        settings.mPoint2 = Vec3(spec.anchor) - body.GetShape()->GetCenterOfMass();
    };
    Vec3 axis = Vec3(spec.axis).NormalizedOr(Vec3::sAxisY()), normal = axis.GetNormalizedPerpendicular();
    Vec3 other_axis = spec.rest.turn() * axis, other_normal = spec.rest.turn() * normal;
    EMotorState motor = spec.motor_force > 0 ? EMotorState::Velocity : EMotorState::Off;
    switch (spec.kind) {
    case JointSpec::HINGE: {
        HingeConstraintSettings settings;
        anchored(settings);
        settings.mHingeAxis1 = other_axis, settings.mNormalAxis1 = other_normal;
        settings.mHingeAxis2 = axis, settings.mNormalAxis2 = normal;
        // Jolt 5.0 drops both limits if either is half a turn.
        float reach = spec.max - spec.min < 2 * JPH_PI - 1.0e-5f ? JPH_PI - 1.0e-5f : JPH_PI;
        settings.mLimitsMin = std::max(spec.min, -reach), settings.mLimitsMax = std::min(spec.max, reach);
        settings.mMotorSettings.SetTorqueLimit(spec.motor_force);
        auto *hinge = static_cast<HingeConstraint *>(settings.Create(other, body));
        hinge->SetMotorState(motor);
        hinge->SetTargetAngularVelocity(spec.motor_speed);
        return hinge;
    }
    case JointSpec::SLIDER: {
        SliderConstraintSettings settings;
        anchored(settings);
        settings.mSliderAxis1 = other_axis, settings.mNormalAxis1 = other_normal;
        settings.mSliderAxis2 = axis, settings.mNormalAxis2 = normal;
        settings.mLimitsMin = spec.min, settings.mLimitsMax = spec.max;
        settings.mMotorSettings.SetForceLimit(spec.motor_force);
        auto *slider = static_cast<SliderConstraint *>(settings.Create(other, body));
        slider->SetMotorState(motor);
        slider->SetTargetVelocity(spec.motor_speed);
        return slider;
    }
    case JointSpec::DISTANCE: {
        DistanceConstraintSettings settings;
        anchored(settings);
        settings.mMinDistance = spec.min, settings.mMaxDistance = spec.max;
        return settings.Create(other, body);
    }
    case JointSpec::BALL: {
        PointConstraintSettings settings;
        anchored(settings);
        return settings.Create(other, body);
    }
    case JointSpec::CONE: {
        ConeConstraintSettings settings;
        anchored(settings);
        settings.mTwistAxis1 = other_axis, settings.mTwistAxis2 = axis;
        settings.mHalfConeAngle = std::min(spec.max, JPH_PI);
        return settings.Create(other, body);
    }
    default: {
        FixedConstraintSettings settings;
        anchored(settings);
        settings.mAxisX1 = other_axis, settings.mAxisY1 = other_normal;
        settings.mAxisX2 = axis, settings.mAxisY2 = normal;
        return settings.Create(other, body);
    }
    }
}

TNX_API void tnx_add_joint(System *system, const JointSpec *spec) noexcept {
    Body *body = system->find(spec->body);
    Body *other = spec->other == NO_BODY ? &Body::sFixedToWorld : system->find(spec->other);
    if (body == nullptr || other == nullptr || body == other) return;
    Ref<TwoBodyConstraint> joint = make_joint(*spec, *other, *body);
    joint->SetConstraintPriority(uint32(system->joints.size()));
    system->jolt.AddConstraint(joint);
    system->joints.push_back(joint);
    if (!spec->collides) system->rules->jointed.insert(std::minmax(spec->body, spec->other));
}

TNX_API void tnx_save_joint(System *system, size_t at, JointState *state) noexcept {
    if (at >= system->joints.size()) return;
    WordWriter writer(system->words);
    system->joints[at]->SaveState(writer);
    std::copy_n(writer.written().items + 1, std::min(writer.written().count - 1, std::size(state->words)), state->words);
}

TNX_API void tnx_load_joint(System *system, size_t at, const JointState *state) noexcept {
    if (at >= system->joints.size()) return;
    WordWriter writer(system->words);
    system->joints[at]->SaveState(writer);
    std::copy_n(state->words, std::min(writer.written().count - 1, std::size(state->words)), &system->words[1]);
    WordReader reader(writer.written());
    system->joints[at]->RestoreState(reader);
}
