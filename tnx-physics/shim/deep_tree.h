// Jolt's broad phase, compiled again under other names and with larger stacks. Its own overflow at 32
// levels, which 80 bodies reach if each is half as far from a point as the last.
#pragma once

#define QuadTree DeepTree
#define BroadPhaseQuadTree DeepBroadPhase
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.h>

// Room for 256 levels. A level halves the bodies' spread twice, and three floats allow about half as many.
#define cStackSize 1024
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseQuadTree.cpp>
#include <Jolt/Physics/Collision/BroadPhase/QuadTree.cpp>

#undef cStackSize
#undef BroadPhaseQuadTree
#undef QuadTree
