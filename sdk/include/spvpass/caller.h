// What a pass can get from, and give to, the program that runs it through <spvpass/embed.h>.
#ifndef SPVPASS_CALLER_H
#define SPVPASS_CALLER_H

#include <spvpass/host.h>

// The OpEntryPoint that the run is for, or 0 if the caller chose none.
SPVP_INLINE spvp_inst spvp_chosen_entry_point(spvp_module* m) {
  return m->host->chosen_entry_point(m);
}

// The `pass_user` of the run's options. It is NULL in `prepare`, and in the spvpass program.
SPVP_INLINE void* spvp_pass_user(spvp_module* m) { return m->host->pass_user(m); }

// Gives the caller some bytes under a name, in place of any that this pass gave under it before.
// The host copies both. They are dropped if the pass fails, but not by spvp_roll_back.
SPVP_INLINE void spvp_hand_back(spvp_module* m, const char* name, const void* bytes, size_t size) {
  m->host->hand_back(m, name, bytes, size);
}

#endif
