# spvpass's stand-in for the package SPIRV-Tools-opt.
include("${CMAKE_CURRENT_LIST_DIR}/SPIRV-ToolsConfig.cmake")
