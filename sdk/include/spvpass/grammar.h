// Teaching the host private instructions, so that it can read, write, validate and optimise modules
// that use them. They are known to each pipeline that loads the plugin, and to no other.
//
//   static const spvp_instruction opcodes[] = {
//       {.name = "OpSaturateACME", .number = 60000, .behavior = SPVP_BEHAVIOR_PURE,
//        .operands = "IdResultType IdResult IdRef"}};
//   static const spvp_extension grammar[] = {
//       {.name = "SPV_ACME_colour", .opcodes = SPVP_ARRAY(opcodes)}};
//   SPVP_PLUGIN(.name = "acme", .grammar = SPVP_ARRAY(grammar));
//
// A name or number that SPIR-V or another plugin already has is refused.
#ifndef SPVPASS_GRAMMAR_H
#define SPVPASS_GRAMMAR_H

#include <spvpass/compute.h>
#include <spvpass/plugin.h>

// What passes may assume of an instruction. All but the first only compute a result, so the
// instruction is removed when that is unused.
typedef enum spvp_behavior {
  SPVP_BEHAVIOR_ANY,         // nothing: it is kept, in order with all else that has effects
  SPVP_BEHAVIOR_PURE,        // depends on its operands alone, so it is merged and moved freely
  SPVP_BEHAVIOR_ANCHORED,    // the same, but it never runs where it did not
  SPVP_BEHAVIOR_READS,       // also depends on memory or other state that can change
  SPVP_BEHAVIOR_CONVERGENT,  // also depends on which other invocations run it
} spvp_behavior;

// It stands in a block and does not end it. The host checks its operands' form, and a plugin's
// spvp_check can check their types.
typedef struct spvp_instruction {
  const char* name;  // an opcode's starts with "Op"
  uint32_t number;   // an opcode's is from 4096 to 65535
  spvp_behavior behavior;
  // Kinds as in SPIR-V's JSON grammar, separated by spaces: IdRef, IdScope, IdMemorySemantics,
  // LiteralInteger, LiteralFloat, LiteralString, or an enumeration such as GroupOperation. The last
  // ones may end in "?" if optional, and the very last in "*" for any number. An opcode with a
  // result starts with "IdResultType IdResult"; in a set those are implied.
  const char* operands;
  const char* capability;  // that a module must declare to use it, SPIR-V's or private; or NULL
  // What a PURE or ANCHORED instruction computes, for the interpreter; or NULL. See compute.h.
  spvp_compute* compute;
  // It is passed to `compute`, and must last for as long as the plugin is loaded.
  const void* data;
} spvp_instruction;

typedef struct spvp_capability {
  const char* name;
  uint32_t number;  // at most 65535
} spvp_capability;

// Any member may be left out.
typedef struct spvp_extension {
  const char* name;             // for the OpExtension that a module needs to use the rest
  spvp_array capabilities;      // of spvp_capability
  spvp_array opcodes;           // of spvp_instruction
  const char* set;              // for OpExtInstImport
  spvp_array set_instructions;  // of spvp_instruction
} spvp_extension;

#endif
