# Imported targets for the installation that holds this file, and functions that use them.
cmake_policy(VERSION 3.20)

get_filename_component(spvpass_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET spvpass::program)
  add_executable(spvpass::program IMPORTED)
  set_target_properties(spvpass::program PROPERTIES
    IMPORTED_LOCATION "${spvpass_PREFIX}/bin/spvpass")

  add_library(spvpass::sdk INTERFACE IMPORTED)
  set_target_properties(spvpass::sdk PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${spvpass_PREFIX}/include")

  add_library(spvpass::shared SHARED IMPORTED)
  set_target_properties(spvpass::shared PROPERTIES
    IMPORTED_LOCATION "${spvpass_PREFIX}/lib/libspvpass.so.1"
    IMPORTED_SONAME libspvpass.so.1
    INTERFACE_LINK_LIBRARIES spvpass::sdk)

  # A shared object that holds an archive keeps it to itself: its process may have another copy.
  add_library(spvpass::static STATIC IMPORTED)
  set_target_properties(spvpass::static PROPERTIES
    IMPORTED_LOCATION "${spvpass_PREFIX}/lib/libspvpass.a"
    INTERFACE_LINK_OPTIONS LINKER:--exclude-libs=libspvpass.a
    INTERFACE_LINK_LIBRARIES "spvpass::sdk;m;dl;pthread")

  add_library(spvpass::plugins STATIC IMPORTED)
  set_target_properties(spvpass::plugins PROPERTIES
    IMPORTED_LOCATION "${spvpass_PREFIX}/lib/libspvpass-plugins.a"
    INTERFACE_LINK_OPTIONS LINKER:--exclude-libs=libspvpass-plugins.a
    INTERFACE_LINK_LIBRARIES "spvpass::sdk;m")

  if(EXISTS "${spvpass_PREFIX}/bin/spvpass.exe")
    set_target_properties(spvpass::program PROPERTIES
      IMPORTED_LOCATION "${spvpass_PREFIX}/bin/spvpass.exe")
    set_target_properties(spvpass::shared PROPERTIES
      IMPORTED_LOCATION "${spvpass_PREFIX}/bin/libspvpass.dll"
      IMPORTED_IMPLIB "${spvpass_PREFIX}/lib/libspvpass.dll.a")
    set_target_properties(spvpass::static spvpass::plugins PROPERTIES
      INTERFACE_LINK_LIBRARIES spvpass::sdk)
  endif()
endif()

# Checks what cmake_parse_arguments left in arg_*. The keywords after `caller` are required.
function(_spvpass_check_arguments caller)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${caller} does not take: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(keyword IN LISTS ARGN)
    if(NOT DEFINED arg_${keyword})
      message(FATAL_ERROR "${caller} needs ${keyword}.")
    endif()
  endforeach()
endfunction()

function(_spvpass_plugin_flags result)
  set(flags)
  foreach(plugin IN LISTS ARGN)
    list(APPEND flags --plugin-path "$<TARGET_FILE_DIR:${plugin}>")
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Completes the arguments that the functions which optimise share. It sets `run` to the start of the
# command line, and `dependencies` to what every output depends on.
macro(_spvpass_prepare_run)
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${target})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(dependencies ${arg_PLUGINS})
  if(arg_PIPELINE MATCHES "[./]")
    cmake_path(ABSOLUTE_PATH arg_PIPELINE NORMALIZE)
    list(APPEND dependencies "${arg_PIPELINE}")
  endif()
  _spvpass_plugin_flags(plugin_flags ${arg_PLUGINS})
  set(run spvpass::program run -p "${arg_PIPELINE}" ${plugin_flags} ${arg_FLAGS})
endmacro()

# A shader's path below the build or source folder, or else its name; assembly becomes .spv.
function(_spvpass_output_name result input)
  cmake_path(GET input FILENAME name)
  foreach(base IN ITEMS "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    cmake_path(IS_PREFIX base "${input}" is_inside)
    if(is_inside)
      file(RELATIVE_PATH name "${base}" "${input}")
      break()
    endif()
  endforeach()
  string(REGEX REPLACE "\\.spvasm$" ".spv" name "${name}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# spvpass_add_plugin(<target> SOURCES <file>... [NAME <name>])
# Builds lib<name>.so, or a DLL on Windows. The name is the target's by default.
function(spvpass_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NAME SOURCES)
  _spvpass_check_arguments(spvpass_add_plugin SOURCES)
  if(NOT DEFINED arg_NAME)
    set(arg_NAME ${target})
  endif()
  add_library(${target} MODULE ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${arg_NAME}
    DEBUG_POSTFIX ""
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_link_libraries(${target} PRIVATE spvpass::sdk)
  if(MSVC)
    # The headers need C11 and the standard preprocessor. In C++, they need named fields.
    target_compile_features(${target} PRIVATE
      c_std_11 $<$<BOOL:${CMAKE_CXX_COMPILER_LOADED}>:cxx_std_20>)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>)
  elseif(MINGW)
    # Users of the plugin do not have the compiler's own DLLs.
    target_link_options(${target} PRIVATE
      -static-libgcc $<$<LINK_LANGUAGE:CXX>:-static-libstdc++>)
  elseif(NOT WIN32 AND NOT APPLE)
    target_link_libraries(${target} PRIVATE m)
    target_link_options(${target} PRIVATE LINKER:-z,defs)
  endif()
endfunction()

# The next four functions are parts of spvpass_optimize, and read its variables. `run` is the start
# of the command line.

function(_spvpass_optimize_one input name)
  set(output "${arg_OUTPUT_DIRECTORY}/${name}")
  # CMake takes a depfile's paths as relative to the build folder. That way, the names of the
  # folders above it do not have to be ones that a depfile can hold.
  file(RELATIVE_PATH depfile_target "${CMAKE_CURRENT_BINARY_DIR}" "${output}")
  _spvpass_files_of(files "${name}")
  # spvpass makes the depfile's folder, which is also the output's.
  add_custom_command(
    OUTPUT ${files}
    COMMAND ${run} "${input}" -o "${output}" --depfile "${output}.d"
            --depfile-target "${depfile_target}"
    DEPENDS "${input}" ${dependencies}
    DEPFILE "${output}.d"
    COMMENT "Optimising ${name}"
    VERBATIM)
endfunction()

# The inputs follow `folder`, which is where all of their outputs go. The stamp is written only if
# every module succeeds, so the outputs of the others cannot hide one that failed.
function(_spvpass_optimize_batch stamp folder)
  set(files)
  set(lines "")
  foreach(input IN LISTS ARGN)
    _spvpass_output_name(name "${input}")
    _spvpass_files_of(own "${name}")
    list(APPEND files ${own})
    string(REPLACE "'" "'\\''" quoted "${input}")
    string(APPEND lines "'${quoted}'\n")
  endforeach()
  file(GENERATE OUTPUT "${stamp}.rsp" CONTENT "${lines}")
  file(RELATIVE_PATH depfile_target "${CMAKE_CURRENT_BINARY_DIR}" "${stamp}")
  list(LENGTH ARGN count)
  # The build tool runs several batches at once, so each takes one core unless FLAGS says otherwise.
  list(INSERT run 2 -j1)
  add_custom_command(
    OUTPUT "${stamp}" ${files}
    COMMAND ${run} "@${stamp}.rsp" -o "${folder}/" --depfile "${stamp}.d"
            --depfile-target "${depfile_target}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}"
    DEPENDS ${ARGN} "${stamp}.rsp" ${dependencies}
    DEPFILE "${stamp}.d"
    COMMENT "Optimising a batch of ${count}, up to ${name}"
    VERBATIM)
endfunction()

# Adds batches for the inputs that follow `folder`, and appends their stamps to `stamps`.
function(_spvpass_optimize_folder folder)
  list(LENGTH ARGN count)
  math(EXPR last "${count} - 1")
  string(MD5 key "${folder}")
  foreach(first RANGE 0 ${last} ${arg_BATCH_SIZE})
    list(SUBLIST ARGN ${first} ${arg_BATCH_SIZE} inputs)
    set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.batches/${key}-${first}")
    _spvpass_optimize_batch("${stamp}" "${folder}" ${inputs})
    list(APPEND stamps "${stamp}")
  endforeach()
  set(stamps "${stamps}" PARENT_SCOPE)
endfunction()

# The module with this output name, and its extra outputs.
function(_spvpass_files_of result name)
  set(files "${arg_OUTPUT_DIRECTORY}/${name}")
  foreach(extra IN LISTS arg_EXTRA_OUTPUTS)
    list(APPEND files "${arg_OUTPUT_DIRECTORY}/${name}.${extra}")
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# spvpass_optimize(<target> SOURCES <module>... PIPELINE <shipped name or file>
#                  [PLUGINS <target>...] [OUTPUT_DIRECTORY <folder>] [FLAGS <flag>...]
#                  [EXTRA_OUTPUTS <name>...] [BATCH_SIZE <count>])
# Runs the pipeline on each module. The folder is <target> in the build folder by default. One
# process takes up to BATCH_SIZE modules, which is 1 by default.
function(spvpass_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PIPELINE;OUTPUT_DIRECTORY;BATCH_SIZE"
    "SOURCES;PLUGINS;FLAGS;EXTRA_OUTPUTS")
  _spvpass_check_arguments(spvpass_optimize SOURCES PIPELINE)
  if(NOT DEFINED arg_BATCH_SIZE)
    set(arg_BATCH_SIZE 1)
  elseif(NOT arg_BATCH_SIZE MATCHES "^[1-9][0-9]?[0-9]?[0-9]?[0-9]?$")
    message(FATAL_ERROR "BATCH_SIZE must be a number from 1 to 99999, not '${arg_BATCH_SIZE}'.")
  endif()
  _spvpass_prepare_run()
  set(outputs)
  set(folders)
  foreach(input IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    _spvpass_output_name(name "${input}")
    set(output "${arg_OUTPUT_DIRECTORY}/${name}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "Two modules of ${target} would be written to ${output}. Rename one.")
    endif()
    _spvpass_files_of(files "${name}")
    list(APPEND outputs ${files})
    # A run on several modules keeps their names, so it cannot turn assembly into a binary.
    if(arg_BATCH_SIZE EQUAL 1 OR input MATCHES "\\.spvasm$")
      _spvpass_optimize_one("${input}" "${name}")
    else()
      cmake_path(GET output PARENT_PATH folder)
      string(MD5 key "${folder}")
      list(APPEND folders "${folder}")
      list(APPEND _spvpass_inputs_${key} "${input}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(stamps)
  foreach(folder IN LISTS folders)
    string(MD5 key "${folder}")
    _spvpass_optimize_folder("${folder}" ${_spvpass_inputs_${key}})
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${stamps} ${outputs})
endfunction()

# spvpass_add_test(<name> CASES <folder or file>... [PLUGINS <target>...])
# Runs case files under CTest.
function(spvpass_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "CASES;PLUGINS")
  _spvpass_check_arguments(spvpass_add_test CASES)
  _spvpass_plugin_flags(plugin_flags ${arg_PLUGINS})
  add_test(NAME ${name}
    COMMAND spvpass::program test ${plugin_flags} -- ${arg_CASES}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/spvpass-stages.cmake")
