# What differs on Windows. posix.cmake sets the same variables.
set(system WINDOWS)
add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
# gcc would check formats against the printf of msvcrt.dll, which that macro replaces.
add_compile_options(-Wno-format)
add_link_options(-static-libgcc LINKER:--build-id,--no-insert-timestamp)
set(program_link_options LINKER:--stack,8388608)
set(system_libraries ntdll)
set(plugin_libraries)
# Windows looks for a DLL beside the program that needs it.
set(shared_library_folder bin)
set(shared_library_properties PREFIX lib)
set(shared_library_defines SPVP_BUILDING_DLL)
