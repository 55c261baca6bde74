# Makes Jolt give the same bits with every compiler, system and CPU, and drops what a game does
# not use. Name this file as CMAKE_TOOLCHAIN_FILE under [env] in .cargo/config.toml.
set(CROSS_PLATFORM_DETERMINISTIC ON CACHE BOOL "" FORCE)
set(PROFILER_IN_DEBUG_AND_RELEASE OFF CACHE BOOL "" FORCE)
set(GENERATE_DEBUG_SYMBOLS OFF CACHE BOOL "" FORCE)
# Jolt otherwise makes warnings errors, and newer compilers find new ones.
set(ENABLE_ALL_WARNINGS OFF CACHE BOOL "" FORCE)
