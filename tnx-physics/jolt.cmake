# Makes Jolt give the same bits with every compiler, system and CPU, and drops what a game does
# not use. Name this file as CMAKE_TOOLCHAIN_FILE under [env] in .cargo/config.toml.
set(CROSS_PLATFORM_DETERMINISTIC ON CACHE BOOL "" FORCE)
set(PROFILER_IN_DEBUG_AND_RELEASE OFF CACHE BOOL "" FORCE)
set(GENERATE_DEBUG_SYMBOLS OFF CACHE BOOL "" FORCE)
# Jolt otherwise makes warnings errors, and newer compilers find new ones.
set(ENABLE_ALL_WARNINGS OFF CACHE BOOL "" FORCE)
# Most of Jolt's build is spent on its headers, so compiling a dozen files at once takes a third of the
# time. On Windows, windows.h would leak from one file into the next.
if(NOT CMAKE_HOST_WIN32)
    set(CMAKE_UNITY_BUILD ON CACHE BOOL "")
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 12 CACHE STRING "")
    set_source_files_properties("${CMAKE_SOURCE_DIR}/JoltC/Test.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# The first option misses two things in Jolt 5.0. On ARM it negates 0 to -0, and on x86 to 0. And each C++
# library breaks ties in a heap in its own way. This header comes before every source file.
file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/tnx_portable.h" CONTENT [=[
#pragma once
#include <algorithm>
#if defined(__aarch64__) || defined(_M_ARM64)
#include <arm_neon.h>
#undef vnegq_f32
#define vnegq_f32(value) vsubq_f32(vdupq_n_f32(0.0f), value)
#endif
namespace std {
template <class Items, class Less> void tnx_push_heap(Items items, Items end, Less less) {
    for (auto at = end - items - 1; at > 0 && less(items[(at - 1) / 2], items[at]); at = (at - 1) / 2)
        std::iter_swap(items + at, items + (at - 1) / 2);
}
template <class Items, class Less> void tnx_pop_heap(Items items, Items end, Less less) {
    std::iter_swap(items, --end);
    auto count = end - items, at = count - count;
    for (auto child = at + 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && !less(items[child + 1], items[child])) ++child;
        std::iter_swap(items + at, items + child);
    }
    tnx_push_heap(items, items + at + 1, less);
}
}
#define push_heap tnx_push_heap
#define pop_heap tnx_pop_heap
]=] @ONLY)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<CXX_COMPILER_ID:MSVC>,/FI,--include=>${CMAKE_BINARY_DIR}/tnx_portable.h>")
