// Loads DLLs, and looks into them.
#include <stdio.h>
#include <string.h>

#include "core/host/platform/library.h"
#include "core/host/platform/windows_internal.h"

static const IMAGE_NT_HEADERS* headers_of(HMODULE module) {
  return (const void*)((const char*)module + ((const IMAGE_DOS_HEADER*)module)->e_lfanew);
}

static HMODULE module_holding(const void* address) {
  HMODULE module = NULL;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      address, &module);
  return module;
}

// Loading

// Windows returns the DLL that it has loaded by a path, even if another file has taken that name
// since. Microsoft's linker gives each build its own time stamp, and GNU's its own checksum.
static bool is_loaded_from(HMODULE module, const char* path) {
  os_stream file = OS_NO_STREAM;
  if (os_open(path, OS_OPEN_READ, &file)) return false;
  IMAGE_NT_HEADERS saved = {0};
  os_read_at(file, (uint64_t)((const IMAGE_DOS_HEADER*)module)->e_lfanew, &saved, sizeof saved,
             &(size_t){0});
  os_close(file);
  const IMAGE_NT_HEADERS* loaded = headers_of(module);
  return saved.FileHeader.TimeDateStamp == loaded->FileHeader.TimeDateStamp &&
         saved.OptionalHeader.CheckSum == loaded->OptionalHeader.CheckSum &&
         saved.OptionalHeader.SizeOfImage == loaded->OptionalHeader.SizeOfImage;
}

static const char* describe_failure(DWORD error) {
  switch (error) {
    case ERROR_MOD_NOT_FOUND:
      return "a DLL that it needs was not found beside it or on PATH";
    case ERROR_PROC_NOT_FOUND:
      return "a DLL that it needs lacks a function";
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_BAD_FORMAT:
      return "it is not a whole DLL for this kind of processor";
    case ERROR_DLL_INIT_FAILED:
    case ERROR_NOACCESS:
      return "it failed while it was starting";
    default:
      return "Windows refused it";
  }
}

// The DLLs that a plugin needs are looked for beside it first.
void* os_library_open(const char* path, const os_library_version* version, char* cause,
                      size_t cause_size) {
  wide_path wide;
  DWORD mode = 0;
  // Without this, Windows reports a damaged file in a dialog box, and waits for an answer.
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  HMODULE module = widen_path(path, &wide)
                       ? NULL
                       : LoadLibraryExW(wide.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
  DWORD error = GetLastError();
  SetThreadErrorMode(mode, NULL);
  if (!module) {
    (void)snprintf(cause, cause_size, "%s (error %lu)", describe_failure(error), error);
  } else if (version && !is_loaded_from(module, path)) {
    (void)snprintf(cause, cause_size,
                   "an earlier file of that name is still loaded. Free the pipelines that use it");
    FreeLibrary(module);
    module = NULL;
  }
  return module;
}

const void* os_library_symbol(void* handle, const char* name) {
  return (const void*)GetProcAddress(handle, name);
}

void os_library_close(void* handle) { FreeLibrary(handle); }

// Windows lets nobody write to a file that is loaded.
bool os_library_is_loaded_with_other_contents(const os_library_version* version) {
  (void)version;
  return false;
}

// Windows checks the size of a file itself.
bool os_library_is_truncated(const char* path) {
  (void)path;
  return false;
}

// Builds

// Linkers put a build's identifier into the record that names its debug information.
static bool visit_build_id(HMODULE module, os_bytes_visitor* visit, void* user) {
  const char* base = (const char*)module;
  IMAGE_DATA_DIRECTORY table =
      headers_of(module)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
  const IMAGE_DEBUG_DIRECTORY* records = (const void*)(base + table.VirtualAddress);
  for (size_t i = 0; i < table.Size / sizeof *records; i++) {
    if (records[i].Type != IMAGE_DEBUG_TYPE_CODEVIEW || !records[i].AddressOfRawData) continue;
    visit(user, base + records[i].AddressOfRawData, records[i].SizeOfData);
    return true;
  }
  return false;
}

// The constants in memory hold addresses, which change from run to run, so this reads the file.
static void visit_file(HMODULE module, os_bytes_visitor* visit, void* user) {
  visit(user, &headers_of(module)->FileHeader, sizeof(IMAGE_FILE_HEADER));
  char path[OS_PATH_MAX], piece[1 << 15];
  os_stream file = OS_NO_STREAM;
  if (!module_path(module, path) || os_open(path, OS_OPEN_READ, &file)) return;
  for (size_t got; !os_read(file, piece, sizeof piece, &got) && got;) visit(user, piece, got);
  os_close(file);
}

void os_library_visit_build(uintptr_t address, os_bytes_visitor* visit, void* user) {
  HMODULE module = module_holding((const void*)address);
  if (module && !visit_build_id(module, visit, user)) visit_file(module, visit, user);
}

bool os_library_own_path(char path[OS_PATH_MAX]) {
  static const char inside_this_library = 0;
  return module_path(module_holding(&inside_this_library), path);
}
