# What differs on Linux, Android and macOS. windows.cmake sets the same variables.
set(system POSIX)
add_compile_definitions(_GNU_SOURCE)
set(system_libraries m ${CMAKE_DL_LIBS} -pthread)
set(plugin_libraries m ${CMAKE_DL_LIBS})
set(shared_library_folder lib)
set(shared_library_properties SOVERSION 1)

if(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE)
  list(APPEND system_libraries iconv)
else()
  add_link_options(LINKER:--as-needed LINKER:--build-id)
  set(shared_library_link_options
    "LINKER:--version-script,${PROJECT_SOURCE_DIR}/core/host/api/exports.lds")
  # A shared object that holds an archive keeps it to itself: its process may have another copy.
  set(archive_link_options LINKER:--exclude-libs=libspvpass.a:libspvpass-plugins.a)
endif()
