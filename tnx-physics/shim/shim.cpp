// What tnx needs of Jolt, as a C interface. ffi.rs and system.rs in src/jolt declare the same structs and functions.
// It is one translation unit, since Jolt's headers take longer to compile than all of this.

#include <Jolt/Jolt.h>

#include "deep_tree.h"
#include "plain.h"
#include "jobs.h"
#include "broad_phase.h"
#include "words.h"
#include "shapes.h"
#include "rules.h"
#include "faces.h"
#include "seams.h"
#include "contacts.h"
#include "system.h"
#include "bodies.h"
#include "crowding.h"
#include "sweeps.h"
#include "continuous.h"
#include "step.h"
#include "joints.h"
#include "mover.h"
#include "character.h"
#include "queries.h"
