// The host's side of SPVP_DEBUG, which catches a literal that a plugin uses as a handle.
#ifndef CORE_HOST_PLUGIN_HANDLE_CHECKS_H
#define CORE_HOST_PLUGIN_HANDLE_CHECKS_H

#include <spvpass/host.h>

enum { REMEMBERED_READS = 32 };

// A number that an SDK call gave the plugin. The strings are the plugin's own constants.
typedef struct literal_read {
  uint32_t literal;
  spvp_inst source;
  const char *call, *place;
} literal_read;

// What the running pass has been given so far.
struct handle_checks {
  uint32_t sections_returned;  // one bit for each section that it got as an instruction's parent
  uint64_t read_count;
  literal_read reads[REMEMBERED_READS];  // the latest, by their ordinal modulo the size
};

// The table entries of the same names, which <spvpass/host.h> describes.
spvp_inst plugin_check_handle(const spvp_module* m, spvp_inst inst, const char* call,
                              const char* place);
void plugin_note_literal(const spvp_module* m, uint32_t literal, spvp_inst source, const char* call,
                         const char* place);
void plugin_note_section(const spvp_module* m, spvp_inst section);

#endif
