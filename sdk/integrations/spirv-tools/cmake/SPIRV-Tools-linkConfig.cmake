# spvpass's stand-in for the package SPIRV-Tools-link.
include("${CMAKE_CURRENT_LIST_DIR}/SPIRV-ToolsConfig.cmake")
