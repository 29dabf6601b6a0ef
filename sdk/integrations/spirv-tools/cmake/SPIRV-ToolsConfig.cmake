# spvpass's stand-in for SPIRV-Tools, under the names of SPIRV-Tools' own targets. CMake finds this
# file only if it is pointed at the folder above it. It may also be included, any number of times.
get_filename_component(_spvpass_stand_in "${CMAKE_CURRENT_LIST_DIR}/.." REALPATH)

# Slang looks for this package alone and then links the others, so all the targets are made here.
function(_spvpass_stand_in_target target library)
  if(TARGET ${target})
    return()
  endif()
  add_library(${target} SHARED IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${_spvpass_stand_in}/lib${library}.so"
    IMPORTED_SONAME "lib${library}.so"
    INTERFACE_INCLUDE_DIRECTORIES "${_spvpass_stand_in}/include"
    INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

_spvpass_stand_in_target(SPIRV-Tools SPIRV-Tools)
_spvpass_stand_in_target(SPIRV-Tools-shared SPIRV-Tools)
# DXC names this target. It is the shared library too.
_spvpass_stand_in_target(SPIRV-Tools-static SPIRV-Tools)
_spvpass_stand_in_target(SPIRV-Tools-opt SPIRV-Tools-opt SPIRV-Tools)
_spvpass_stand_in_target(SPIRV-Tools-link SPIRV-Tools-link SPIRV-Tools-opt)

foreach(_spvpass_package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link)
  set(${_spvpass_package}_LIBRARIES ${_spvpass_package})
  set(${_spvpass_package}_INCLUDE_DIRS "${_spvpass_stand_in}/include")
endforeach()

# DXC and shaderc expect to have built SPIRV-Tools, and look for include/ under its sources.
set(spirv-tools_SOURCE_DIR "${_spvpass_stand_in}")
unset(_spvpass_stand_in)
