# Makes Jolt give the same bits with every compiler, system and CPU, and drops what a game does
# not use. Name this file as CMAKE_TOOLCHAIN_FILE under [env] in .cargo/config.toml.
set(CROSS_PLATFORM_DETERMINISTIC ON CACHE BOOL "" FORCE)
set(PROFILER_IN_DEBUG_AND_RELEASE OFF CACHE BOOL "" FORCE)
set(GENERATE_DEBUG_SYMBOLS OFF CACHE BOOL "" FORCE)
# Jolt otherwise makes warnings errors, and newer compilers find new ones.
set(ENABLE_ALL_WARNINGS OFF CACHE BOOL "" FORCE)
# MSVC cannot link code for its static runtime, which is Jolt's default, with code for its DLL, which is Rust's.
if("$ENV{CARGO_CFG_TARGET_FEATURE}" MATCHES "crt-static")
    set(USE_STATIC_MSVC_RUNTIME_LIBRARY ON CACHE BOOL "" FORCE)
else()
    set(USE_STATIC_MSVC_RUNTIME_LIBRARY OFF CACHE BOOL "" FORCE)
endif()

# With a toolchain file, the cmake crate leaves it to that to name another system and its compilers.
if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux" AND NOT "$ENV{TARGET}" STREQUAL "$ENV{HOST}")
    set(CMAKE_SYSTEM_PROCESSOR $ENV{CARGO_CFG_TARGET_ARCH})
    if("$ENV{CARGO_CFG_TARGET_OS}" STREQUAL "windows")
        set(CMAKE_SYSTEM_NAME Windows)
        set(prefix ${CMAKE_SYSTEM_PROCESSOR}-w64-mingw32)
    else()
        set(CMAKE_SYSTEM_NAME Linux)
        set(prefix ${CMAKE_SYSTEM_PROCESSOR}-linux-$ENV{CARGO_CFG_TARGET_ENV})
    endif()
    set(CMAKE_C_COMPILER ${prefix}-gcc CACHE STRING "")
    set(CMAKE_CXX_COMPILER ${prefix}-g++ CACHE STRING "")
endif()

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
