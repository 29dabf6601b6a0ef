// Pins the layouts, values, table slots and functions of ABI version 1 on 64-bit machines. If this
// file stops compiling, built binaries would break: undo the change. tools/freeze_abi.py wrote it.
#include <spvpass/analysis.h>
#include <spvpass/call_tree.h>
#include <spvpass/constants.h>
#include <spvpass/containers.h>
#include <spvpass/control_flow.h>
#include <spvpass/declarations.h>
#include <spvpass/decorations.h>
#include <spvpass/edit.h>
#include <spvpass/embed.h>
#include <spvpass/fuzz.h>
#include <spvpass/fuzz_sites.h>
#include <spvpass/grammar.h>
#include <spvpass/host.h>
#include <spvpass/memory.h>
#include <spvpass/module.h>
#include <spvpass/plugin.h>
#include <spvpass/semantics.h>
#include <spvpass/severity.h>
#include <spvpass/splitting.h>
#include <spvpass/spvpass.h>
#include <spvpass/types.h>
#include <spvpass/unreachable.h>

#define SIZE(type, size) _Static_assert(sizeof(type) == (size), #type " changed its size")
#define GROWS(type, size) _Static_assert(sizeof(type) >= (size), #type " shrank")
#define VALUE(name, value) _Static_assert((name) == (value), #name " changed its value")
#define TYPE(x, ...) \
  _Static_assert(__builtin_types_compatible_p(__typeof__(x), __VA_ARGS__), #x " changed its type")
#define MEMBER(type, name, offset, ...)                                       \
  _Static_assert(offsetof(type, name) == (offset), #type "." #name " moved"); \
  TYPE(((type*)0)->name, __VA_ARGS__)

SIZE(spvp_rows, 24);
MEMBER(spvp_rows, module, 0, const spvp_module*);
MEMBER(spvp_rows, blocks, 8, const spvp_block*);
MEMBER(spvp_rows, count, 16, uint32_t);

GROWS(spvp_cfg, 80);
MEMBER(spvp_cfg, rows, 0, spvp_rows);
MEMBER(spvp_cfg, order, 24, spvp_span);
MEMBER(spvp_cfg, rank, 40, const uint32_t*);
MEMBER(spvp_cfg, successor_start, 48, const uint32_t*);
MEMBER(spvp_cfg, predecessor_start, 56, const uint32_t*);
MEMBER(spvp_cfg, successors, 64, const spvp_block*);
MEMBER(spvp_cfg, predecessors, 72, const spvp_block*);

SIZE(spvp_tree, 64);
MEMBER(spvp_tree, rows, 0, spvp_rows);
MEMBER(spvp_tree, preorder, 24, spvp_span);
MEMBER(spvp_tree, parent, 40, const spvp_block*);
MEMBER(spvp_tree, start, 48, const uint32_t*);
MEMBER(spvp_tree, size, 56, const uint32_t*);

SIZE(spvp_construct, 28);
MEMBER(spvp_construct, header, 0, spvp_block);
MEMBER(spvp_construct, loop, 4, spvp_block);
MEMBER(spvp_construct, breakable, 8, spvp_block);
MEMBER(spvp_construct, merge_of, 12, spvp_block);
MEMBER(spvp_construct, continue_of, 16, spvp_block);
MEMBER(spvp_construct, continuing, 20, spvp_block);
MEMBER(spvp_construct, depth, 24, uint32_t);

GROWS(spvp_constructs, 136);
MEMBER(spvp_constructs, nesting, 0, spvp_tree);
MEMBER(spvp_constructs, dominators, 64, spvp_tree);
MEMBER(spvp_constructs, of, 128, const spvp_construct*);

GROWS(spvp_loops, 88);
MEMBER(spvp_loops, nesting, 0, spvp_tree);
MEMBER(spvp_loops, headers, 64, spvp_span);
MEMBER(spvp_loops, innermost, 80, const spvp_block*);

GROWS(spvp_call_graph, 64);
MEMBER(spvp_call_graph, rows, 0, spvp_rows);
MEMBER(spvp_call_graph, order, 24, spvp_span);
MEMBER(spvp_call_graph, traits, 40, const uint32_t*);
MEMBER(spvp_call_graph, callee_start, 48, const uint32_t*);
MEMBER(spvp_call_graph, callees, 56, const spvp_function*);
VALUE(SPVP_CALLED_FROM_ENTRY, 1);
VALUE(SPVP_CALLED_FROM_CONTINUE, 2);
VALUE(SPVP_RECURSIVE, 4);

SIZE(spvp_list, 16);
MEMBER(spvp_list, items, 0, uint32_t*);
MEMBER(spvp_list, count, 8, uint32_t);
MEMBER(spvp_list, capacity, 12, uint32_t);

SIZE(spvp_map, 16);
MEMBER(spvp_map, entries, 0, uint64_t*);
MEMBER(spvp_map, size, 8, uint32_t);
MEMBER(spvp_map, generation, 12, uint32_t);

GROWS(spvp_diagnostic, 32);
MEMBER(spvp_diagnostic, message, 0, const char*);
MEMBER(spvp_diagnostic, file, 8, const char*);
MEMBER(spvp_diagnostic, line, 16, uint32_t);
MEMBER(spvp_diagnostic, column, 20, uint32_t);
MEMBER(spvp_diagnostic, severity, 24, spvp_severity);

SIZE(spvp_bundle, 24);
MEMBER(spvp_bundle, plugins, 0, const struct spvp_plugin* const*);
MEMBER(spvp_bundle, pipelines, 8, const char* const*);
MEMBER(spvp_bundle, next, 16, const struct spvp_bundle*);

GROWS(spvp_load_options, 56);
MEMBER(spvp_load_options, size, 0, uint32_t);
MEMBER(spvp_load_options, flags, 4, uint32_t);
MEMBER(spvp_load_options, report, 8, spvp_diagnostic_callback*);
MEMBER(spvp_load_options, user, 16, void*);
MEMBER(spvp_load_options, installation, 24, const char*);
MEMBER(spvp_load_options, plugin_path, 32, const char*);
MEMBER(spvp_load_options, linked, 40, const spvp_bundle*);
MEMBER(spvp_load_options, defines, 48, const char* const*);

SIZE(spvp_spec_value, 16);
MEMBER(spvp_spec_value, id, 0, uint32_t);
MEMBER(spvp_spec_value, bits, 8, uint64_t);

GROWS(spvp_run_options, 48);
MEMBER(spvp_run_options, size, 0, uint32_t);
MEMBER(spvp_run_options, spec_value_count, 4, uint32_t);
MEMBER(spvp_run_options, spec_values, 8, const spvp_spec_value*);
MEMBER(spvp_run_options, report, 16, spvp_diagnostic_callback*);
MEMBER(spvp_run_options, is_cancelled, 24, bool (*)(void* user));
MEMBER(spvp_run_options, user, 32, void*);
MEMBER(spvp_run_options, memory_budget, 40, size_t);

SIZE(spvp_output, 16);
MEMBER(spvp_output, words, 0, uint32_t*);
MEMBER(spvp_output, word_count, 8, size_t);
VALUE(SPVP_OUTCOME_DONE, 0);
VALUE(SPVP_OUTCOME_FAILED, 1);
VALUE(SPVP_OUTCOME_OUT_OF_MEMORY, 2);
VALUE(SPVP_OUTCOME_CANCELLED, 3);
VALUE(SPVP_LOAD_INSTALLED_PLUGINS_ONLY, 1);
TYPE(spvp_library_version, const char*(void));
TYPE(spvp_pipeline_load,
     spvp_outcome(const char* name, const spvp_load_options* options, spvp_pipeline** pipeline));
TYPE(spvp_pipeline_load_text,
     spvp_outcome(const char* yaml, size_t size, const spvp_load_options* options,
                  spvp_pipeline** pipeline));
TYPE(spvp_pipeline_free, void(spvp_pipeline* pipeline));
TYPE(spvp_pipeline_run, spvp_outcome(const spvp_pipeline* pipeline, const void* input, size_t size,
                                     const spvp_run_options* options, spvp_output* output));
TYPE(spvp_output_free, void(spvp_output* output));
TYPE(spvp_shader_parse, spvp_outcome(const spvp_pipeline* pipeline, const void* input, size_t size,
                                     const spvp_run_options* options, spvp_shader** shader));
TYPE(spvp_shader_run,
     spvp_outcome(const spvp_shader* shader, const spvp_run_options* options, spvp_output* output));
TYPE(spvp_shader_free, void(spvp_shader* shader));

SIZE(spvp_operand_use, 8);
MEMBER(spvp_operand_use, user, 0, spvp_inst);
MEMBER(spvp_operand_use, index, 4, uint32_t);

SIZE(spvp_groups, 16);
MEMBER(spvp_groups, items, 0, const void*);
MEMBER(spvp_groups, count, 8, uint32_t);

GROWS(spvp_field, 40);
MEMBER(spvp_field, name, 0, const char*);
MEMBER(spvp_field, offset, 8, uint32_t);
MEMBER(spvp_field, type, 12, spvp_field_type);
MEMBER(spvp_field, optional, 16, bool);
MEMBER(spvp_field, lenient, 17, bool);
MEMBER(spvp_field, group_size, 20, uint32_t);
MEMBER(spvp_field, group, 24, spvp_array);

GROWS(spvp_transformation, 80);
MEMBER(spvp_transformation, name, 0, const char*);
MEMBER(spvp_transformation, summary, 8, const char*);
MEMBER(spvp_transformation, size, 16, uint32_t);
MEMBER(spvp_transformation, fields, 24, spvp_array);
MEMBER(spvp_transformation, propose, 40, bool (*)(spvp_module* m, void* instance));
MEMBER(spvp_transformation, check, 48, const char* (*)(spvp_module* m, const void* instance));
MEMBER(spvp_transformation, apply, 56, void (*)(spvp_module* m, const void* instance));
MEMBER(spvp_transformation, options, 64, spvp_array);
VALUE(SPVP_FIELD_ID, 0);
VALUE(SPVP_FIELD_FRESH_ID, 1);
VALUE(SPVP_FIELD_NUMBER, 2);
VALUE(SPVP_FIELD_OPCODE, 3);
VALUE(SPVP_FIELD_INST, 4);
VALUE(SPVP_FIELD_USE, 5);
VALUE(SPVP_FIELD_IDS, 6);
VALUE(SPVP_FIELD_NUMBERS, 7);
VALUE(SPVP_FIELD_ID_MAP, 8);
VALUE(SPVP_FIELD_GROUPS, 9);
VALUE(SPVP_FACT_DEAD, 1);
VALUE(SPVP_FACT_IRRELEVANT, 2);

GROWS(spvp_instruction, 32);
MEMBER(spvp_instruction, name, 0, const char*);
MEMBER(spvp_instruction, number, 8, uint32_t);
MEMBER(spvp_instruction, behavior, 12, spvp_behavior);
MEMBER(spvp_instruction, operands, 16, const char*);
MEMBER(spvp_instruction, capability, 24, const char*);

GROWS(spvp_capability, 16);
MEMBER(spvp_capability, name, 0, const char*);
MEMBER(spvp_capability, number, 8, uint32_t);

GROWS(spvp_extension, 64);
MEMBER(spvp_extension, name, 0, const char*);
MEMBER(spvp_extension, capabilities, 8, spvp_array);
MEMBER(spvp_extension, opcodes, 24, spvp_array);
MEMBER(spvp_extension, set, 40, const char*);
MEMBER(spvp_extension, set_instructions, 48, spvp_array);
VALUE(SPVP_BEHAVIOR_ANY, 0);
VALUE(SPVP_BEHAVIOR_PURE, 1);
VALUE(SPVP_BEHAVIOR_ANCHORED, 2);
VALUE(SPVP_BEHAVIOR_READS, 3);
VALUE(SPVP_BEHAVIOR_CONVERGENT, 4);

SIZE(spvp_cursor, 12);
MEMBER(spvp_cursor, parent, 0, spvp_inst);
MEMBER(spvp_cursor, before, 4, spvp_inst);
MEMBER(spvp_cursor, origin, 8, spvp_inst);

GROWS(spvp_host, 336);
MEMBER(spvp_host, report, 0,
       void (*)(spvp_module* m, spvp_severity severity, spvp_inst about, const char* message));
MEMBER(spvp_host, option, 8, const struct spvp_value* (*)(spvp_module* m, const char* name));
MEMBER(spvp_host, settings, 16, uint32_t (*)(spvp_module* m));
MEMBER(spvp_host, alloc, 24, void* (*)(spvp_module* m, size_t count, size_t size));
MEMBER(spvp_host, grow_list, 32, bool (*)(spvp_module* m, struct spvp_list* list));
MEMBER(spvp_host, new_map, 40, struct spvp_map* (*)(spvp_module* m));
MEMBER(spvp_host, grow_map, 48, bool (*)(spvp_module* m, struct spvp_map* map, spvp_inst key));
MEMBER(spvp_host, emit, 56,
       spvp_inst (*)(spvp_module* m, spvp_cursor at, SpvOp opcode, spvp_type type,
                     spvp_span words));
MEMBER(spvp_host, intern, 64,
       spvp_inst (*)(spvp_module* m, SpvOp opcode, spvp_type type, spvp_span words));
MEMBER(spvp_host, rewrite, 72,
       void (*)(spvp_module* m, spvp_inst inst, SpvOp opcode, spvp_type type, spvp_span words));
MEMBER(spvp_host, set_operand, 80,
       void (*)(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t word));
MEMBER(spvp_host, redirect_uses, 88, void (*)(spvp_module* m, spvp_inst from, spvp_inst to));
MEMBER(spvp_host, replace, 96, bool (*)(spvp_module* m, spvp_inst inst, spvp_inst value));
MEMBER(spvp_host, remove, 104, void (*)(spvp_module* m, spvp_inst inst));
MEMBER(spvp_host, move, 112, void (*)(spvp_module* m, spvp_inst inst, spvp_cursor to));
MEMBER(spvp_host, move_tail, 120, void (*)(spvp_module* m, spvp_inst first, spvp_cursor to));
MEMBER(spvp_host, clone, 128,
       void (*)(spvp_module* m, spvp_span insts, spvp_cursor at, struct spvp_map* copies,
                spvp_inst inlined_call));
MEMBER(spvp_host, savepoint, 136, uint32_t (*)(spvp_module* m));
MEMBER(spvp_host, roll_back, 144, void (*)(spvp_module* m, uint32_t savepoint));
MEMBER(spvp_host, renumber, 152, void (*)(spvp_module* m, const struct spvp_map* wishes));
MEMBER(spvp_host, describe_value, 160,
       void (*)(spvp_module* m, spvp_inst variable, spvp_inst value, spvp_cursor at));
MEMBER(spvp_host, describe_part, 168,
       void (*)(spvp_module* m, spvp_inst variable, uint32_t index, spvp_inst part));
MEMBER(spvp_host, describe_inlining, 176,
       void (*)(spvp_module* m, spvp_inst call, struct spvp_map* scratch));
MEMBER(spvp_host, analysis, 184,
       const void* (*)(spvp_module* m, spvp_analysis which, spvp_function function));
MEMBER(spvp_host, precedes, 192, bool (*)(spvp_module* m, spvp_inst a, spvp_inst b));
MEMBER(spvp_host, is_preserved, 200, bool (*)(spvp_module* m, spvp_inst inst));
MEMBER(spvp_host, same_value, 208, bool (*)(spvp_module* m, spvp_inst a, spvp_inst b));
MEMBER(spvp_host, fast_math, 216, uint32_t (*)(spvp_module* m, spvp_inst inst));
MEMBER(spvp_host, evaluate, 224,
       spvp_inst (*)(spvp_module* m, spvp_inst context, SpvOp opcode, spvp_type type,
                     spvp_span words));
MEMBER(spvp_host, list_enablers, 232,
       void (*)(spvp_module* m, spvp_inst inst, struct spvp_list* capabilities,
                struct spvp_list* extensions));
MEMBER(spvp_host, parse_number, 240,
       bool (*)(spvp_module* m, spvp_type type, const char* text, size_t length, uint64_t* bits));
MEMBER(spvp_host, stability, 248, spvp_stability (*)(const spvp_module* m, spvp_inst pointer));
MEMBER(spvp_host, may_alias, 256, bool (*)(spvp_module* m, spvp_inst a, spvp_inst b));
MEMBER(spvp_host, random, 264, uint32_t (*)(spvp_module* m, uint32_t bound));
MEMBER(spvp_host, fresh_id, 272, uint32_t (*)(spvp_module* m));
MEMBER(spvp_host, donor, 280, const spvp_module* (*)(spvp_module* m, uint32_t index));
MEMBER(spvp_host, bind_id, 288, void (*)(spvp_module* m, spvp_inst inst, uint32_t fresh_id));
MEMBER(spvp_host, add_fact, 296, void (*)(spvp_module* m, spvp_inst inst, uint32_t facts));
MEMBER(spvp_host, facts, 304, uint32_t (*)(spvp_module* m, spvp_inst inst));
MEMBER(spvp_host, add_synonym, 312, void (*)(spvp_module* m, spvp_inst a, spvp_inst b));
MEMBER(spvp_host, next_synonym, 320, spvp_inst (*)(spvp_module* m, spvp_inst inst));
MEMBER(spvp_host, forget_facts, 328, void (*)(spvp_module* m, spvp_inst inst));
VALUE(SPVP_ANALYSIS_CFG, 0);
VALUE(SPVP_ANALYSIS_DOMINATORS, 1);
VALUE(SPVP_ANALYSIS_CONSTRUCTS, 2);
VALUE(SPVP_ANALYSIS_LOOPS, 3);
VALUE(SPVP_ANALYSIS_CALL_GRAPH, 4);
VALUE(SPVP_READ_ONLY, 0);
VALUE(SPVP_ORDINARY, 1);
VALUE(SPVP_UNSTABLE, 2);

SIZE(spvp_span, 16);
MEMBER(spvp_span, items, 0, const uint32_t*);
MEMBER(spvp_span, count, 8, uint32_t);

SIZE(spvp_node, 32);
MEMBER(spvp_node, opcode, 0, uint16_t);
MEMBER(spvp_node, operand_count, 2, uint16_t);
MEMBER(spvp_node, flags, 4, uint32_t);
MEMBER(spvp_node, operands, 8, uint32_t);
MEMBER(spvp_node, parent, 12, spvp_inst);
MEMBER(spvp_node, prev, 16, spvp_inst);
MEMBER(spvp_node, next, 20, spvp_inst);
MEMBER(spvp_node, first_child, 24, spvp_inst);
MEMBER(spvp_node, first_use, 28, spvp_use);

SIZE(spvp_link, 12);
MEMBER(spvp_link, user, 0, spvp_inst);
MEMBER(spvp_link, next, 4, spvp_use);
MEMBER(spvp_link, prev, 8, spvp_use);

GROWS(spvp_module, 56);
MEMBER(spvp_module, host, 0, const struct spvp_host*);
MEMBER(spvp_module, nodes, 8, const spvp_node*);
MEMBER(spvp_module, words, 16, const uint32_t*);
MEMBER(spvp_module, links, 24, const spvp_link*);
MEMBER(spvp_module, attachments, 32, const spvp_use*);
MEMBER(spvp_module, handle_bound, 40, uint32_t);
MEMBER(spvp_module, version, 44, uint32_t);
MEMBER(spvp_module, failed, 48, uint32_t);
VALUE(SPVP_CAPABILITIES, 1);
VALUE(SPVP_EXTENSIONS, 2);
VALUE(SPVP_IMPORTS, 3);
VALUE(SPVP_MEMORY_MODEL, 4);
VALUE(SPVP_ENTRY_POINTS, 5);
VALUE(SPVP_EXECUTION_MODES, 6);
VALUE(SPVP_SOURCES, 7);
VALUE(SPVP_NAMES, 8);
VALUE(SPVP_PROCESSES, 9);
VALUE(SPVP_DECORATIONS, 10);
VALUE(SPVP_GLOBALS, 11);
VALUE(SPVP_FUNCTIONS, 12);
VALUE(SPVP_LOCATIONS, 13);
VALUE(SPVP_RESULT, 1);
VALUE(SPVP_TYPE, 2);
VALUE(SPVP_CONSTANT, 4);
VALUE(SPVP_SPEC_CONSTANT, 8);
VALUE(SPVP_TERMINATOR, 16);
VALUE(SPVP_DEBUG_INFO, 32);
VALUE(SPVP_READS, 256);
VALUE(SPVP_WRITES, 512);
VALUE(SPVP_EFFECTS, 1024);
VALUE(SPVP_CONVERGENT, 2048);
VALUE(SPVP_ANCHORED, 4096);
VALUE(SPVP_DECORATED, 65536);
VALUE(SPVP_RELAXED_PRECISION, 131072);
VALUE(SPVP_NO_CONTRACTION, 262144);
VALUE(SPVP_NON_UNIFORM, 524288);
VALUE(SPVP_VOLATILE, 1048576);
VALUE(SPVP_EXPORTED, 2097152);
VALUE(SPVP_COHERENT, 4194304);
VALUE(SPVP_SET_NONE, 0);
VALUE(SPVP_SET_GLSL, 1);
VALUE(SPVP_SET_OPENCL, 2);
VALUE(SPVP_SET_DEBUG_INFO, 3);
VALUE(SPVP_SET_NON_SEMANTIC, 4);
VALUE(SPVP_SET_OTHER, 5);

SIZE(spvp_array, 16);
MEMBER(spvp_array, items, 0, const void*);
MEMBER(spvp_array, count, 8, uint32_t);
MEMBER(spvp_array, item_size, 12, uint32_t);

GROWS(spvp_option, 48);
MEMBER(spvp_option, name, 0, const char*);
MEMBER(spvp_option, summary, 8, const char*);
MEMBER(spvp_option, type, 16, spvp_option_type);
MEMBER(spvp_option, default_value, 24, const char*);
MEMBER(spvp_option, min, 32, int64_t);
MEMBER(spvp_option, max, 40, int64_t);

GROWS(spvp_value, 24);
MEMBER(spvp_value, integer, 0, int64_t);
MEMBER(spvp_value, real, 8, double);
MEMBER(spvp_value, string, 16, const char*);

GROWS(spvp_pass, 80);
MEMBER(spvp_pass, name, 0, const char*);
MEMBER(spvp_pass, summary, 8, const char*);
MEMBER(spvp_pass, flags, 16, uint32_t);
MEMBER(spvp_pass, run, 24, spvp_status (*)(spvp_module* m));
MEMBER(spvp_pass, run_function, 32, spvp_status (*)(spvp_module* m, spvp_function function));
MEMBER(spvp_pass, options, 40, spvp_array);
MEMBER(spvp_pass, needs, 56, const char*);
MEMBER(spvp_pass, provides, 64, const char*);
MEMBER(spvp_pass, invalidates, 72, const char*);

GROWS(spvp_check, 40);
MEMBER(spvp_check, name, 0, const char*);
MEMBER(spvp_check, summary, 8, const char*);
MEMBER(spvp_check, run, 16, void (*)(spvp_module* m));
MEMBER(spvp_check, options, 24, spvp_array);

GROWS(spvp_metric, 32);
MEMBER(spvp_metric, name, 0, const char*);
MEMBER(spvp_metric, summary, 8, const char*);
MEMBER(spvp_metric, flags, 16, uint32_t);
MEMBER(spvp_metric, measure, 24, double (*)(spvp_module* m));

GROWS(spvp_plugin, 112);
MEMBER(spvp_plugin, abi_version, 0, uint32_t);
MEMBER(spvp_plugin, size, 4, uint32_t);
MEMBER(spvp_plugin, host_size, 8, uint32_t);
MEMBER(spvp_plugin, name, 16, const char*);
MEMBER(spvp_plugin, version, 24, const char*);
MEMBER(spvp_plugin, passes, 32, spvp_array);
MEMBER(spvp_plugin, checks, 48, spvp_array);
MEMBER(spvp_plugin, transformations, 64, spvp_array);
MEMBER(spvp_plugin, metrics, 80, spvp_array);
MEMBER(spvp_plugin, grammar, 96, spvp_array);
VALUE(SPVP_OK, 0);
VALUE(SPVP_FAILED, 1);
VALUE(SPVP_OPTION_BOOL, 0);
VALUE(SPVP_OPTION_INT, 1);
VALUE(SPVP_OPTION_FLOAT, 2);
VALUE(SPVP_OPTION_STRING, 3);
VALUE(SPVP_PASS_OPTIMIZES, 1);
VALUE(SPVP_PASS_ALWAYS_RUNS, 2);
VALUE(SPVP_METRIC_HIGHER_IS_BETTER, 1);
VALUE(SPVP_PRESERVE_BINDINGS, 1);
VALUE(SPVP_PRESERVE_INTERFACE, 2);
VALUE(SPVP_PRESERVE_SPEC_CONSTANTS, 4);
VALUE(SPVP_PRESERVE_LAYOUT, 8);
VALUE(SPVP_FLOAT_EXACT, 256);
VALUE(SPVP_FLOAT_FAST, 512);
VALUE(SPVP_TARGET_VULKAN, 65536);
VALUE(SPVP_TARGET_OPENCL, 131072);
VALUE(SPVP_TARGET_OPENGL, 262144);
VALUE(SPVP_ERROR, 0);
VALUE(SPVP_WARNING, 1);
VALUE(SPVP_NOTE, 2);
