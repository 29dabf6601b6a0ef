# spvpass_optimize_stages(<target> SOURCES <module>... PIPELINE <shipped name or file>
#                         [PLUGINS <target>...] [OUTPUT_DIRECTORY <folder>] [FLAGS <flag>...]
#                         [EXTRA_OUTPUTS <name>...])
# Optimises the stages of one graphics pipeline together. Each output has the file name of its module.
# The folder is <target> in the build folder by default, so a module may be in several targets.
function(spvpass_optimize_stages target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PIPELINE;OUTPUT_DIRECTORY"
    "SOURCES;PLUGINS;FLAGS;EXTRA_OUTPUTS")
  _spvpass_check_arguments(spvpass_optimize_stages SOURCES PIPELINE)
  _spvpass_prepare_run()
  set(inputs)
  set(outputs)
  foreach(input IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    cmake_path(GET input FILENAME name)
    set(output "${arg_OUTPUT_DIRECTORY}/${name}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "Two modules of ${target} would be written to ${output}. Rename one.")
    endif()
    list(APPEND inputs "${input}")
    list(APPEND outputs "${output}")
    foreach(extra IN LISTS arg_EXTRA_OUTPUTS)
      list(APPEND outputs "${output}.${extra}")
    endforeach()
  endforeach()
  # The depfile speaks of the first output, by its path from the build folder, as CMake expects.
  list(GET outputs 0 first)
  file(RELATIVE_PATH depfile_target "${CMAKE_CURRENT_BINARY_DIR}" "${first}")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND ${run} --stages ${inputs} -o "${arg_OUTPUT_DIRECTORY}"
            --depfile "${first}.d" --depfile-target "${depfile_target}"
    DEPENDS ${inputs} ${dependencies}
    DEPFILE "${first}.d"
    COMMENT "Optimising the stages of ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()
