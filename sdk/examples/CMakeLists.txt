# Builds and tests every example against an installation:
#   cmake -S . -B build -D CMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.20)
project(spvpass-examples C CXX)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)

find_package(spvpass REQUIRED)
enable_testing()

spvpass_add_plugin(lowering SOURCES lowering/lowering.c)
spvpass_add_test(lowering CASES lowering PLUGINS lowering)
spvpass_optimize(lowered
  SOURCES lowering/tests/vector.spvasm
  PIPELINE lowering/pipeline.yaml
  PLUGINS lowering)

spvpass_add_plugin(block-counter SOURCES block-counter/block_counter.cc)
spvpass_add_test(block-counter CASES block-counter PLUGINS block-counter)

spvpass_add_plugin(private-opcode SOURCES private-opcode/private_opcode.c)
spvpass_add_test(private-opcode CASES private-opcode PLUGINS private-opcode)

spvpass_add_plugin(uniform-atomic SOURCES uniform-atomic/uniform_atomic.c)
spvpass_add_test(uniform-atomic CASES uniform-atomic/tests PLUGINS uniform-atomic)

spvpass_add_plugin(non-uniform SOURCES non-uniform/non_uniform.c)
spvpass_add_test(non-uniform CASES non-uniform/tests PLUGINS non-uniform)

spvpass_add_plugin(narrowing SOURCES narrowing/narrowing.c)
spvpass_add_test(narrowing CASES narrowing/tests PLUGINS narrowing)

spvpass_add_plugin(emulation SOURCES emulation/emulation.c)
spvpass_add_test(emulation CASES emulation/tests PLUGINS emulation)

# Rules need no plugin.
spvpass_add_test(peepholes CASES peepholes)

add_executable(engine embedding/engine.c)
target_link_libraries(engine PRIVATE spvpass::shared)
add_test(NAME engine COMMAND engine "${CMAKE_CURRENT_SOURCE_DIR}/embedding/uber.spvasm")

# The same program, needing no file of the installation when it runs.
add_executable(engine-static embedding/engine.c)
target_compile_definitions(engine-static PRIVATE ENGINE_STATIC)
target_link_libraries(engine-static PRIVATE spvpass::plugins spvpass::static)
add_test(NAME engine-static COMMAND engine-static "${CMAKE_CURRENT_SOURCE_DIR}/embedding/uber.spvasm")
