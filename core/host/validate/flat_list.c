// The rules that need the module as it was written: the header, the order of sections, ids, and
// what lifting dissolves (function ends, decoration groups, the places of lines and scopes).
#include "core/host/codec/disassemble.h"
#include "core/host/codec/lift.h"
#include "core/host/validate/rules.h"

// How far into a function or graph the scan is.
typedef enum nesting {
  OUTSIDE,
  AMONG_PARAMETERS,
  INSIDE_BLOCK,
  GRAPH_INPUTS,
  GRAPH_BODY,
  GRAPH_OUTPUTS,
} nesting;

typedef struct scan {
  const binary* b;
  diag_sink* sink;
  uint32_t errors;
  uint32_t section;
  nesting nesting;
  bool unlegalized;
  bool has_memory_model, has_graph, has_groups;
  const binary_inst* function;  // the latest
  hash_map forward_pointers, group_targets;
  id_names names;  // built for the first error
  bool has_names;
} scan;

static const id_names* shown_names(scan* s) {
  if (!s->has_names) id_names_build(&s->names, s->b);
  s->has_names = true;
  return s->b->source_names ? s->b->source_names : &s->names;
}

static const char* id_name(scan* s, uint32_t id) {
  text name = {.heap = s->b->heap};
  id_names_append(&name, shown_names(s), id);
  const char* kept = arena_format(&s->names.arena, "%%%s", text_string(&name));
  text_free(&name);
  return kept;
}

__attribute__((format(printf, 4, 5), cold)) static bool refuse(scan* s, const binary_inst* inst,
                                                               const char* rule, const char* format,
                                                               ...) {
  text message = {.heap = s->b->heap};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&message, format, arguments);
  va_end(arguments);
  text out = {.heap = s->b->heap};
  append_verdict(&out, rule, text_string(&message));
  if (inst) {
    const char* function = id_name(s, s->nesting && s->function ? s->function->result : 0);
    text_add(&out, "\n  ");
    disassemble_inst(&out, s->b, shown_names(s), inst);
    if (s->nesting && s->function) text_format(&out, "\n  in function %s", function);
  }
  diag_report(s->sink, DIAG_ERROR, inst ? binary_place(s->b, inst) : (diag_place){0}, "%s",
              text_string(&out));
  text_free(&out);
  text_free(&message);
  s->errors++;
  return false;
}

#define EXPECT(s, inst, condition, ...)                                         \
  do {                                                                          \
    if (__builtin_expect(!(condition), 0)) return refuse(s, inst, __VA_ARGS__); \
  } while (0)

static const char* opcode_name(const scan* s, const binary_inst* inst) {
  return grammar_opcode_name(s->b->grammar, inst->opcode);
}

static ext_set set_of(const binary* b, const binary_inst* inst) {
  return opcode_is_ext_inst(inst->opcode) ? binary_import(b, binary_words(b, inst)[3])
                                          : EXT_SET_NONE;
}

static bool check_header(scan* s, const validate_options* options) {
  const binary* b = s->b;
  const environment* env = options->env;
  EXPECT(s, NULL, !env || b->version <= env->spirv_version, "version",
         "the module is SPIR-V %u.%u, but %s takes at most %u.%u", SPIRV_MAJOR(b->version),
         SPIRV_MINOR(b->version), env->name, SPIRV_MAJOR(env->spirv_version),
         SPIRV_MINOR(env->spirv_version));
  EXPECT(s, NULL, b->bound <= options->max_id_bound, "limit",
         "the id bound %u is above the limit of %u; compact the ids or raise --max-id-bound",
         b->bound, options->max_id_bound);
  return true;
}

// Ids

static bool check_reference(scan* s, const binary_inst* inst, uint32_t at) {
  const binary* b = s->b;
  const uint32_t* words = binary_words(b, inst);
  uint32_t id = words[at];
  const binary_inst* definition = binary_definition(b, id);
  EXPECT(s, inst, definition, "id", "%s is never defined", id_name(s, id));
  if (definition < inst) return true;
  uint32_t first = binary_first_operand(b, inst);
  ext_set set = set_of(b, inst);
  if (at >= first && may_refer_forward(inst->opcode, at - first, set, set ? words[4] : 0)) {
    return true;
  }
  bool is_type = grammar_opcode(b->grammar, inst->opcode)->op_class == CLASS_Type_Declaration;
  EXPECT(s, inst, is_type && definition != inst && hash_map_get(&s->forward_pointers, id), "id",
         "%s is used before it is defined", id_name(s, id));
  return true;
}

static bool check_ids(scan* s, const binary_inst* inst) {
  const binary* b = s->b;
  for (uint32_t at = 1; at < inst->word_count; at++) {
    uint32_t id = binary_words(b, inst)[at];
    uint8_t kind = binary_kinds(b, inst)[at];
    if (operand_is_id(kind) && !check_reference(s, inst, at)) return false;
    if (kind != OPERAND_RESULT_ID) continue;
    EXPECT(s, inst, id && id < b->bound, "id", "id %u is not above 0 and below the bound, %u", id,
           b->bound);
    EXPECT(s, inst, binary_definition(b, id) == inst, "id", "%s is defined twice", id_name(s, id));
  }
  return true;
}

static bool has_forward_reference(const binary* b, const binary_inst* inst) {
  for (uint32_t at = 5; at < inst->word_count; at++) {
    if (!operand_is_id(binary_kinds(b, inst)[at])) continue;
    if (binary_definition(b, binary_words(b, inst)[at]) >= inst) return true;
  }
  return false;
}

// Decoration groups

static bool is_defined_by(const binary* b, uint32_t id, SpvOp opcode) {
  return binary_definition(b, id)->opcode == opcode;
}

static bool check_group_use(scan* s, const binary_inst* inst) {
  const binary* b = s->b;
  const uint32_t* words = binary_words(b, inst);
  SpvOp opcode = inst->opcode;
  bool applies = opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate;
  bool names = applies || opcode == SpvOpName || opcode == SpvOpDecorate;
  if (ext_set_is_non_semantic(set_of(b, inst))) return true;
  EXPECT(s, inst, !applies || is_defined_by(b, words[1], SpvOpDecorationGroup), "decoration-group",
         "%s is no decoration group", id_name(s, words[1]));
  for (uint32_t at = 1 + names; at < inst->word_count; at++) {
    if (!operand_is_id(binary_kinds(b, inst)[at])) continue;
    EXPECT(s, inst, !is_defined_by(b, words[at], SpvOpDecorationGroup), "decoration-group",
           "the decoration group %s can only be named, decorated and applied",
           id_name(s, words[at]));
    if (opcode == SpvOpGroupDecorate) {
      uint32_t* lister = hash_map_slot(&s->group_targets, words[at]);
      EXPECT(s, inst, *lister != inst->offset, "decoration-group", "%s is listed twice",
             id_name(s, words[at]));
      *lister = inst->offset;
    }
    if (opcode != SpvOpGroupMemberDecorate) continue;
    const binary_inst* target = binary_definition(b, words[at]);
    EXPECT(s, inst, target->opcode == SpvOpTypeStruct && words[at + 1] < target->word_count - 2U,
           "decoration-group", "%s is no struct with a member %u", id_name(s, words[at]),
           words[at + 1]);
  }
  return true;
}

// Layout

static bool enter_section(scan* s, const binary_inst* inst, uint32_t places) {
  uint32_t ahead = places & ((2U << SPVP_FUNCTIONS) - (1U << s->section));
  EXPECT(s, inst, ahead, "layout", "%s is out of place: it belongs %s", opcode_name(s, inst),
         place_name(places & IN_BLOCK ? IN_BLOCK : places));
  s->section = __builtin_ctz(ahead);
  EXPECT(s, inst,
         s->has_memory_model || s->section < SPVP_MEMORY_MODEL || inst->opcode == SpvOpMemoryModel,
         "layout", "OpMemoryModel must come before %s", opcode_name(s, inst));
  return true;
}

static bool check_ext_inst(scan* s, const binary_inst* inst) {
  ext_set set = set_of(s->b, inst);
  if (inst->opcode == SpvOpExtInstWithForwardRefsKHR) {
    EXPECT(s, inst,
           ext_set_is_non_semantic(set) && (s->unlegalized || has_forward_reference(s->b, inst)),
           "id",
           "this opcode is for a non-semantic instruction with a forward reference; use OpExtInst");
  }
  if (is_local_debug_info(set, binary_words(s->b, inst)[4])) {
    EXPECT(s, inst, s->nesting, "layout", "this debug instruction belongs in a function");
  } else if (ext_set_is_debug_info(set)) {
    EXPECT(s, inst, s->section == SPVP_GLOBALS, "layout", "this debug instruction belongs %s",
           place_name(1 << SPVP_GLOBALS));
  } else {
    EXPECT(s, inst, s->nesting >= INSIDE_BLOCK || (!s->nesting && ext_set_is_non_semantic(set)),
           "layout", "this extended instruction belongs in a block");
  }
  return true;
}

static bool check_outside(scan* s, const binary_inst* inst, uint32_t places) {
  if (!enter_section(s, inst, places)) return false;
  switch (inst->opcode) {
    case SpvOpMemoryModel:
      return s->has_memory_model = true;
    case SpvOpDecorationGroup ... SpvOpGroupMemberDecorate:
      return s->has_groups = true;
    case SpvOpTypeForwardPointer:
      *hash_map_slot(&s->forward_pointers, binary_words(s->b, inst)[1]) = 1;
      return true;
    case SpvOpFunction:
      EXPECT(s, inst, !s->has_graph, "layout", "functions must come before graphs");
      s->function = inst;
      s->nesting = AMONG_PARAMETERS;
      return true;
    case SpvOpGraphARM:
      s->function = NULL;
      s->nesting = GRAPH_INPUTS;
      return s->has_graph = true;
    case SpvOpGraphEntryPointARM:
      return s->has_graph = true;
    case SpvOpGraphInputARM ... SpvOpGraphEndARM:
      return refuse(s, inst, "layout", "%s belongs in a graph", opcode_name(s, inst));
    default:
      return true;
  }
}

static bool check_in_graph(scan* s, const binary_inst* inst) {
  nesting part = GRAPH_BODY;
  switch (inst->opcode) {
    case SpvOpGraphEndARM:
      EXPECT(s, inst, s->nesting == GRAPH_OUTPUTS, "layout", "a graph must end with its outputs");
      s->nesting = OUTSIDE;
      return true;
    case SpvOpGraphInputARM:
      part = GRAPH_INPUTS;
      break;
    case SpvOpGraphSetOutputARM:
      part = GRAPH_OUTPUTS;
      break;
    case SpvOpExtInst:
      if (ext_set_is_non_semantic(set_of(s->b, inst))) return true;
      break;
    case SpvOpCompositeExtract:
      break;
    default:
      return refuse(s, inst, "layout", "%s cannot be in a graph", opcode_name(s, inst));
  }
  EXPECT(s, inst, part >= s->nesting, "layout",
         "a graph has its inputs first, then its operations, then its outputs");
  s->nesting = part;
  return true;
}

// Lines and debug records leave their block when it is lifted, so their places are checked here.
static bool check_neighbours(scan* s, const binary_inst* inst) {
  const binary_inst* before = inst - 1;
  EXPECT(s, before, before->opcode != SpvOpSelectionMerge && before->opcode != SpvOpLoopMerge,
         "block", "a merge instruction must come directly before its block's branch");
  return true;
}

static bool check_in_function(scan* s, const binary_inst* inst, uint32_t places) {
  switch (inst->opcode) {
    case SpvOpLabel:
      s->nesting = INSIDE_BLOCK;
      return true;
    case SpvOpFunctionParameter:
      EXPECT(s, inst, s->nesting == AMONG_PARAMETERS, "layout",
             "parameters must come directly after their OpFunction");
      return true;
    case SpvOpFunctionEnd:
      s->nesting = OUTSIDE;
      return true;
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
      return check_neighbours(s, inst);
    default:
      EXPECT(s, inst, places & IN_BLOCK, "layout", "%s cannot be in a function: it belongs %s",
             opcode_name(s, inst), place_name(places));
      EXPECT(s, inst, s->nesting == INSIDE_BLOCK, "layout",
             "a function's code starts with OpLabel");
      return true;
  }
}

static inline bool check_layout(scan* s, const binary_inst* inst) {
  uint32_t places = opcode_places(s->b->grammar, inst->opcode);
  bool is_placed = !s->nesting                  ? check_outside(s, inst, places)
                   : s->nesting >= GRAPH_INPUTS ? check_in_graph(s, inst)
                                                : check_in_function(s, inst, places);
  return is_placed && (!opcode_is_ext_inst(inst->opcode) || check_ext_inst(s, inst));
}

// One instruction out of place misleads about all that follow, so an error ends the scan.
static bool check_sequence(scan* s) {
  const binary* b = s->b;
  for (const binary_inst *inst = b->insts, *end = inst + b->inst_count; inst != end;) {
    if (!check_layout(s, inst++)) return false;
    if (s->nesting && s->nesting != INSIDE_BLOCK) continue;
    uint32_t place = s->nesting ? ORDINARY_IN_BLOCK : 1U << s->section;
    while (inst != end && is_ordinary_in(inst->opcode, place)) inst++;
  }
  EXPECT(s, NULL, !s->nesting, "layout", "the module ends without %s; it may be truncated",
         s->nesting >= GRAPH_INPUTS ? "OpGraphEndARM" : "OpFunctionEnd");
  EXPECT(s, NULL, s->has_memory_model, "layout",
         "the module has no OpMemoryModel; it may be truncated");
  return true;
}

// A file that was cut between functions, or before them, lacks many ids for that one reason.
static bool check_functions_exist(scan* s) {
  const binary* b = s->b;
  for (const binary_inst *inst = b->insts, *end = inst + b->inst_count; inst != end; inst++) {
    if (inst->opcode != SpvOpEntryPoint && inst->opcode != SpvOpFunctionCall) continue;
    uint32_t function = binary_words(b, inst)[inst->opcode == SpvOpEntryPoint ? 2 : 3];
    EXPECT(s, inst, binary_definition(b, function), "id",
           "the function %s is never defined; the module may be truncated", id_name(s, function));
  }
  return true;
}

static bool check_all_ids(scan* s) {
  const binary* b = s->b;
  if (!check_functions_exist(s)) return false;
  for (uint32_t i = 0; i < b->inst_count && s->errors < FINDING_LIMIT; i++)
    check_ids(s, &b->insts[i]);
  for (uint32_t i = 0; s->has_groups && !s->errors && i < b->inst_count; i++) {
    check_group_use(s, &b->insts[i]);
  }
  return !s->errors;
}

// Lifting meets every bad id, and the IR shows forward references, so ids are scanned only to word
// a failure, or for the decoration groups that lifting dissolves.
static ir_module* lift(scan* s) {
  if (s->has_groups && !check_all_ids(s)) return NULL;
  ir_module* ir = lift_module(s->b, &(diag_sink){0});
  return ir || !check_all_ids(s) ? ir : lift_module(s->b, s->sink);
}

ir_module* validate_binary(const binary* b, const validate_options* options, diag_sink* sink) {
  scan s = {.b = b,
            .sink = sink,
            .section = SPVP_CAPABILITIES,
            .forward_pointers.heap = b->heap,
            .group_targets.heap = b->heap};
  s.unlegalized = options->unlegalized;
  ir_module* ir = check_header(&s, options) && check_sequence(&s) ? lift(&s) : NULL;
  hash_map_free(&s.forward_pointers);
  hash_map_free(&s.group_targets);
  if (s.has_names) id_names_free(&s.names);
  return ir;
}
