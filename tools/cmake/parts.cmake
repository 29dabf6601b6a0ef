# A part is one of Bazel's C targets. It is compiled once, however many products link it, and only
# if one of them is built.

# _spvpass_part(<part> [SOURCES <file>...] [POSIX <file>...] [WINDOWS <file>...] [DESCRIPTOR <file>]
#               [NAMES <header>] [DEFINES <macro>...] [OPTIONS <flag>...])
# Remembers a part. NAMES renames its internal symbols. DESCRIPTOR is the source that declares a
# plugin, which has one symbol in a shared object and another in the static library.
macro(_spvpass_part part)
  cmake_parse_arguments(part_${part} "" "DESCRIPTOR;NAMES" "SOURCES;POSIX;WINDOWS;DEFINES;OPTIONS"
    ${ARGN})
endmacro()

function(_spvpass_compile target part)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  # These come first, in case the parent project has another version of SPIRV-Headers.
  target_include_directories(${target} BEFORE PRIVATE
    "${PROJECT_SOURCE_DIR}"
    "${PROJECT_SOURCE_DIR}/include"
    "${PROJECT_SOURCE_DIR}/external/vulkan_headers/include"
    "${PROJECT_SOURCE_DIR}/lib/spvpass-spirv-tools/include")
  target_compile_definitions(${target} PRIVATE ${part_${part}_DEFINES})
  target_compile_options(${target} PRIVATE ${part_${part}_OPTIONS})
  if(part_${part}_NAMES)
    target_compile_options(${target} PRIVATE "SHELL:-include ${part_${part}_NAMES}")
  endif()
  target_link_libraries(${target} PRIVATE ${yaml})
endfunction()

# Gives the objects of these parts, apart from their descriptors.
function(_spvpass_objects result)
  set(objects)
  foreach(part IN LISTS ARGN)
    set(sources ${part_${part}_SOURCES} ${part_${part}_${system}})
    if(sources)
      if(NOT TARGET spvpass-${part})
        _spvpass_compile(spvpass-${part} ${part} ${sources})
      endif()
      list(APPEND objects $<TARGET_OBJECTS:spvpass-${part}>)
    endif()
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

# Gives the objects of these parts' descriptors, compiled to define `symbol`, or if that is empty
# to export the usual one.
function(_spvpass_descriptor result symbol)
  set(objects)
  foreach(part IN LISTS ARGN)
    if(part_${part}_DESCRIPTOR)
      set(target spvpass-${part}-${result})
      _spvpass_compile(${target} ${part} ${part_${part}_DESCRIPTOR})
      if(symbol)
        target_compile_definitions(${target} PRIVATE SPVP_PLUGIN_SYMBOL=${symbol})
      endif()
      list(APPEND objects $<TARGET_OBJECTS:${target}>)
    endif()
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
