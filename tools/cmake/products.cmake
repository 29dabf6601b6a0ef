# One function for each kind of product. Each takes Bazel's name for the product, then the word
# PARTS and the parts that it is linked from. The targets with :: in their names are the same that
# find_package(spvpass) gives.

add_library(spvpass-sdk INTERFACE)
target_include_directories(spvpass-sdk INTERFACE "${PROJECT_SOURCE_DIR}/include")
add_library(spvpass::sdk ALIAS spvpass-sdk)

# Building the program also builds the shipped plugins, which join this target.
add_custom_target(spvpass-runtime)

# Makes a product that is written to `folder` of the installation, under the file name `name`.
function(_spvpass_product target type folder name)
  _spvpass_objects(objects ${ARGN})
  if(type STREQUAL "EXECUTABLE")
    add_executable(${target} ${objects})
  else()
    add_library(${target} ${type} ${objects})
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
  # The parent project may have its own folders and suffixes, also for a single configuration. An
  # empty generator expression keeps CMake from adding a folder for the configuration.
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE ITEMS "")
    string(TOUPPER "${config}" config)
    set(suffix "")
    if(config)
      set(suffix _${config})
      set_target_properties(${target} PROPERTIES ${config}_POSTFIX "")
    endif()
    set_target_properties(${target} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY${suffix} "${stage}/${folder}$<0:>"
      LIBRARY_OUTPUT_DIRECTORY${suffix} "${stage}/${folder}$<0:>"
      ARCHIVE_OUTPUT_DIRECTORY${suffix} "${stage}/lib$<0:>")
  endforeach()
  _spvpass_install_target(${target} ${type} ${folder})
endfunction()

function(_spvpass_program name keyword)
  _spvpass_product(spvpass-program EXECUTABLE bin ${name} ${ARGN})
  target_link_libraries(spvpass-program PRIVATE ${yaml} ${system_libraries})
  target_link_options(spvpass-program PRIVATE ${program_link_options})
  add_dependencies(spvpass-program spvpass-runtime)
  if(SPVPASS_HOST_PROGRAM)
    add_executable(spvpass::program IMPORTED GLOBAL)
    set_target_properties(spvpass::program PROPERTIES IMPORTED_LOCATION "${SPVPASS_HOST_PROGRAM}")
  else()
    add_executable(spvpass::program ALIAS spvpass-program)
  endif()
endfunction()

function(_spvpass_shared_library name keyword)
  # The public functions are compiled apart from the static library's, as a DLL has to mark them.
  set(api core-host-api-functions)
  list(REMOVE_ITEM ARGN ${api})
  _spvpass_compile(spvpass-exports ${api} ${part_${api}_SOURCES})
  target_compile_definitions(spvpass-exports PRIVATE ${shared_library_defines})
  _spvpass_product(spvpass-shared SHARED ${shared_library_folder} spvpass ${ARGN})
  target_sources(spvpass-shared PRIVATE $<TARGET_OBJECTS:spvpass-exports>)
  set_target_properties(spvpass-shared PROPERTIES ${shared_library_properties})
  target_link_libraries(spvpass-shared PUBLIC spvpass-sdk PRIVATE ${yaml} ${system_libraries})
  target_link_options(spvpass-shared PRIVATE ${shared_library_link_options})
  add_dependencies(spvpass-shared spvpass-runtime)
  add_library(spvpass::shared ALIAS spvpass-shared)
endfunction()

function(_spvpass_static_library name keyword)
  _spvpass_product(spvpass-static STATIC lib spvpass ${ARGN})
  target_link_libraries(spvpass-static PUBLIC spvpass-sdk PRIVATE ${yaml} ${system_libraries})
  target_link_options(spvpass-static INTERFACE ${archive_link_options})
  add_library(spvpass::static ALIAS spvpass-static)
endfunction()

function(_spvpass_plugin name keyword)
  set(target spvpass-plugin-${name})
  _spvpass_product(${target} MODULE lib/spvpass ${name} ${ARGN})
  _spvpass_descriptor(exported "" ${ARGN})
  target_sources(${target} PRIVATE ${exported})
  set_target_properties(${target} PROPERTIES PREFIX lib)
  target_link_libraries(${target} PRIVATE ${plugin_libraries})
  add_dependencies(spvpass-runtime ${target})
endfunction()

# A plugin that is also in the static library of plugins.
function(_spvpass_linkable_plugin name keyword)
  _spvpass_plugin(${name} PARTS ${ARGN})
  string(MAKE_C_IDENTIFIER spvp_shipped_${name} symbol)
  _spvpass_descriptor(linked ${symbol} ${ARGN})
  _spvpass_objects(objects ${ARGN})
  set(plugin_objects ${plugin_objects} ${objects} ${linked} PARENT_SCOPE)
endfunction()

function(_spvpass_plugin_archive name keyword)
  _spvpass_product(spvpass-plugins STATIC lib spvpass-plugins ${ARGN})
  target_sources(spvpass-plugins PRIVATE ${plugin_objects})
  target_link_libraries(spvpass-plugins PUBLIC spvpass-sdk PRIVATE ${plugin_libraries})
  target_link_options(spvpass-plugins INTERFACE ${archive_link_options})
  add_library(spvpass::plugins ALIAS spvpass-plugins)
endfunction()

function(_spvpass_layer name keyword)
  if(SPVPASS_LAYER)
    _spvpass_product(spvpass-layer MODULE lib VkLayer_spvpass ${ARGN})
    target_link_libraries(spvpass-layer PRIVATE ${system_libraries})
  endif()
endfunction()

function(_spvpass_layer_worker name keyword)
  if(SPVPASS_LAYER)
    _spvpass_product(spvpass-layer-worker EXECUTABLE libexec ${name} ${ARGN})
    set_property(TARGET spvpass-layer-worker APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib)
    target_link_libraries(spvpass-layer-worker PRIVATE spvpass-shared ${system_libraries})
  endif()
endfunction()

# sdk/integrations/spirv-tools/library.bzl, in the project's repository, explains these flags.
function(_spvpass_stand_in file keyword)
  if(NOT SPVPASS_STAND_IN)
    return()
  endif()
  string(REGEX REPLACE "^lib|\\.so$" "" name ${file})
  set(target spvpass-${name})
  _spvpass_product(${target} SHARED lib/spvpass-spirv-tools ${name} ${ARGN})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:--disable-new-dtags
    "LINKER:--version-script,${PROJECT_SOURCE_DIR}/sdk/integrations/spirv-tools/exports.lds")
  target_link_libraries(${target} PRIVATE spvpass-shared ${system_libraries})
  if(NOT name STREQUAL "SPIRV-Tools")
    target_link_libraries(${target} PRIVATE spvpass-SPIRV-Tools)
  endif()
endfunction()
