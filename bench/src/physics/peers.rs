//! The pyramid in Jolt, called directly with its own thread pool, and in rapier3d.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use joltc_sys::*;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

const DT: f32 = 1.0 / 64.0;

/// It needs a tnx world with bodies to have been built, which starts Jolt.
pub struct RawJolt {
    system: *mut JPC_PhysicsSystem,
    scratch: *mut JPC_TempAllocatorImpl,
    jobs: *mut JPC_JobSystemThreadPool,
    top: JPC_BodyID,
}

// Layer 0 is static and layer 1 moves, as in Jolt's own samples.
unsafe extern "C" fn tree_count(_: *const c_void) -> u32 {
    2
}

unsafe extern "C" fn tree_of(_: *const c_void, layer: JPC_ObjectLayer) -> JPC_BroadPhaseLayer {
    layer as JPC_BroadPhaseLayer
}

unsafe extern "C" fn meets<T>(_: *const c_void, _: JPC_ObjectLayer, _: T) -> bool {
    true
}

fn vector([x, y, z]: [f32; 3]) -> JPC_Vec3 {
    JPC_Vec3 { x, y, z, _w: z }
}

/// A box with the mass of 1 kg, if it is a cube of 2 m.
fn cuboid(half: [f32; 3]) -> *const JPC_Shape {
    let mut shape = null_mut();
    let mut error = null_mut();
    // SAFETY: Jolt has started, and zeros are valid settings.
    unsafe {
        let mut settings = std::mem::zeroed();
        JPC_BoxShapeSettings_default(&mut settings);
        (settings.HalfExtent, settings.Density) = (vector(half), 0.125);
        settings.ConvexRadius = 0.05;
        assert!(JPC_BoxShapeSettings_Create(
            &settings, &mut shape, &mut error
        ));
    }
    shape
}

impl RawJolt {
    pub fn new(cubes: &[[f32; 3]], threads: usize) -> Self {
        let floor = cuboid([50.0, 1.0, 50.0]);
        let cube = cuboid([1.0; 3]);
        // SAFETY: Jolt has started, the callbacks use no data, and the layers are never freed.
        unsafe {
            let trees = JPC_BroadPhaseLayerInterfaceFns {
                GetNumBroadPhaseLayers: Some(tree_count),
                GetBroadPhaseLayer: Some(tree_of),
            };
            let meets_tree = JPC_ObjectVsBroadPhaseLayerFilterFns {
                ShouldCollide: Some(meets),
            };
            let meets_layer = JPC_ObjectLayerPairFilterFns {
                ShouldCollide: Some(meets),
            };
            let system = JPC_PhysicsSystem_new();
            JPC_PhysicsSystem_Init(
                system,
                1 << 16,
                0,
                1 << 17,
                1 << 17,
                JPC_BroadPhaseLayerInterface_new(null(), trees),
                JPC_ObjectVsBroadPhaseLayerFilter_new(null(), meets_tree),
                JPC_ObjectLayerPairFilter_new(null(), meets_layer),
            );
            let add = |shape, centre, motion| {
                let mut settings = std::mem::zeroed();
                JPC_BodyCreationSettings_default(&mut settings);
                (settings.Shape, settings.Position) = (shape, vector(centre));
                settings.MotionType = motion;
                settings.ObjectLayer = (motion == JPC_MOTION_TYPE_DYNAMIC).into();
                (settings.Friction, settings.Restitution) = (0.5, 0.5);
                let bodies = JPC_PhysicsSystem_GetBodyInterface(system);
                JPC_BodyInterface_CreateAndAddBody(bodies, &settings, JPC_ACTIVATION_ACTIVATE)
            };
            let mut top = add(floor, [0.0, -1.0, 0.0], JPC_MOTION_TYPE_STATIC);
            for centre in cubes {
                top = add(cube, *centre, JPC_MOTION_TYPE_DYNAMIC);
            }
            JPC_PhysicsSystem_OptimizeBroadPhase(system);
            Self {
                system,
                scratch: JPC_TempAllocatorImpl_new(256 << 20),
                jobs: JPC_JobSystemThreadPool_new3(2048, 8, threads as i32 - 1),
                top,
            }
        }
    }

    pub fn step(&mut self) {
        // SAFETY: all three are alive.
        let error =
            unsafe { JPC_PhysicsSystem_Update(self.system, DT, 1, self.scratch, self.jobs) };
        assert_eq!(error, 0);
    }

    pub fn top_height(&self) -> f32 {
        // SAFETY: the system is alive, and has this body.
        unsafe {
            let bodies = JPC_PhysicsSystem_GetBodyInterface(self.system);
            JPC_BodyInterface_GetPosition(bodies, self.top).y
        }
    }
}

impl Drop for RawJolt {
    fn drop(&mut self) {
        // SAFETY: nothing uses them after this.
        unsafe {
            JPC_PhysicsSystem_delete(self.system);
            JPC_JobSystemThreadPool_delete(self.jobs);
            JPC_TempAllocatorImpl_delete(self.scratch);
        }
    }
}

pub struct Rapier {
    world: PhysicsWorld,
    top: RigidBodyHandle,
}

impl Rapier {
    pub fn new(cubes: &[[f32; 3]]) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = DT;
        let cuboid = |x, y, z| (ColliderBuilder::cuboid(x, y, z).friction(0.5)).restitution(0.5);
        let floor = RigidBodyBuilder::fixed().translation(Vector::new(0.0, -1.0, 0.0));
        let (mut top, _) = world.insert(floor, cuboid(50.0, 1.0, 50.0));
        for &[x, y, z] in cubes {
            let body = RigidBodyBuilder::dynamic().translation(Vector::new(x, y, z));
            let body = body.linear_damping(0.05).angular_damping(0.05);
            (top, _) = world.insert(body, cuboid(1.0, 1.0, 1.0).mass(1.0));
        }
        Self { world, top }
    }

    pub fn step(&mut self) {
        self.world.step();
    }

    pub fn top_height(&self) -> f32 {
        self.world.bodies[self.top].translation().y
    }
}
