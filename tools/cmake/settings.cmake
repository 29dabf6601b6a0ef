# The options, libyaml, and the flags for every target. Variables that are set here belong to this
# folder, so a project that adds it with add_subdirectory keeps its own settings.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
set(has_layer OFF)
if(is_top_level AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(has_layer ON)
endif()

option(SPVPASS_INSTALL "Build every library by default, and install spvpass" ${is_top_level})
option(SPVPASS_LAYER "Build the Vulkan layer (Linux only)" ${has_layer})
option(SPVPASS_STAND_IN "Build the stand-in for SPIRV-Tools' libraries (Linux only, needs C++)" OFF)
set(SPVPASS_HOST_PROGRAM "" CACHE FILEPATH
  "When cross-compiling, an installed spvpass that runs on this machine, for spvpass_optimize")

if((SPVPASS_LAYER OR SPVPASS_STAND_IN) AND NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "SPVPASS_LAYER and SPVPASS_STAND_IN can only be built for Linux.")
endif()
if(SPVPASS_STAND_IN)
  enable_language(CXX)
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang" OR MSVC)
  message(FATAL_ERROR "spvpass needs gcc or clang, with gcc's style of flags. On Windows, use MinGW.")
endif()
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "spvpass can only be built for a 64-bit processor.")
endif()

get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(is_top_level AND NOT is_multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The program finds its plugins and pipelines from its own path, so the build writes its products
# into a folder that is laid out like an installation.
if(is_multi_config)
  set(stage "${PROJECT_BINARY_DIR}/stage/$<CONFIG>")
  list(TRANSFORM CMAKE_CONFIGURATION_TYPES PREPEND "${PROJECT_BINARY_DIR}/stage/"
    OUTPUT_VARIABLE stages)
else()
  set(stage "${PROJECT_BINARY_DIR}/stage")
  set(stages "${stage}")
endif()

# A project that builds libyaml itself has a target of that name.
if(TARGET yaml)
  set(yaml yaml)
else()
  find_path(SPVPASS_YAML_INCLUDE_DIR yaml.h DOC "The folder that holds libyaml's yaml.h" REQUIRED)
  find_library(SPVPASS_YAML_LIBRARY yaml DOC "libyaml's library" REQUIRED)
  set(yaml spvpass-yaml)
  add_library(spvpass-yaml UNKNOWN IMPORTED GLOBAL)
  set_target_properties(spvpass-yaml PROPERTIES
    IMPORTED_LOCATION "${SPVPASS_YAML_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${SPVPASS_YAML_INCLUDE_DIR}")
endif()

# C17 only corrects C11, and CMake 3.20 has no name for it.
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
# Files have static functions of the same names, so they cannot be compiled as one.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# Folded floats must be rounded as IEEE 754 says after every operation. These flags come after any
# that the parent project gives, such as -ffast-math, and so override them.
add_compile_options(-fno-fast-math -ffp-contract=off)
# With -ffast-math or -Ofast, the linker adds code that makes the whole process flush denormals.
add_link_options(-fno-fast-math -fno-unsafe-math-optimizations -O2)

# Warnings are checked in the project's own build. A parent's -Werror should not stop this one.
if(NOT is_top_level)
  add_compile_options(-w)
endif()

if(WIN32)
  include(cmake/windows.cmake)
else()
  include(cmake/posix.cmake)
endif()
