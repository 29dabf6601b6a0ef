// What a pass can get from, and give to, the program that runs it through <spvpass/embed.h>.
//
// Data that a pass hands back under a name from its `outputs` is an extra output. The spvpass
// program writes it to a file, whose name is the module's with a dot and that name after it. Only
// one step of a run may give each extra output, and it may do so once.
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

// Hands back a binary module that has one OpEntryPoint of this module, and all that it uses. It has
// this module's capabilities and extensions, and no names, lines or debug records. Globals keep
// their present order, and the entry point must list its interface. The host validates the result.
//
// To make a second shader, take a savepoint, add the shader, call this, and roll back.
SPVP_INLINE void spvp_hand_back_module(spvp_module* m, const char* name, spvp_inst entry_point) {
  m->host->hand_back_module(m, name, entry_point);
}

#endif
