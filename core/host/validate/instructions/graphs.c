// ARM's graphs. A graph's instructions follow its OpGraphARM as siblings.
#include <string.h>

#include "core/host/validate/instructions/families.h"

static const char rule[] = "graph";

typedef enum graph_part { OUTSIDE, START, INPUTS, OPERATIONS, OUTPUTS, END } graph_part;

static graph_part part_of(SpvOp opcode) {
  if (opcode == SpvOpFunction || opcode == SpvOpGraphEntryPointARM) return OUTSIDE;
  if (opcode == SpvOpGraphARM) return START;
  if (opcode == SpvOpGraphInputARM) return INPUTS;
  if (opcode == SpvOpGraphSetOutputARM) return OUTPUTS;
  return opcode == SpvOpGraphEndARM ? END : OPERATIONS;
}

bool check_graph_layout(validator* v) {
  const spvp_module* m = v->m;
  graph_part at = OUTSIDE;
  spvp_foreach_in (m, SPVP_FUNCTIONS, inst) {
    if (ext_set_is_non_semantic(ir_ext_set(v->ir, inst))) continue;
    graph_part part = part_of(spvp_opcode(m, inst));
    bool follows = at == OUTSIDE ? part <= START
                                 : part > START && part >= at && (part != END || at == OUTPUTS);
    CHECK(v, inst, follows, "layout",
          "a graph is an OpGraphARM, its inputs, its operations, its outputs and an OpGraphEndARM");
    at = part == END ? OUTSIDE : part;
  }
  CHECK(v, 0, at == OUTSIDE, "layout", "the last graph has no OpGraphEndARM");
  return REQUIRE(v, 0, spvp_find(m, spvp_first(m, SPVP_FUNCTIONS), SpvOpGraphEntryPointARM),
                 "entry-point", "the GraphARM capability needs an OpGraphEntryPointARM");
}

// Notes which inputs or outputs have been named. An element is kept as its index plus one.
static bool claim(validator* v, spvp_inst inst, hash_map* named, uint64_t port, uint64_t element) {
  enum { WHOLE = 1, IN_PARTS = 2 };
  uint32_t* state = hash_map_slot(named, port);
  bool is_new = !*state || (element && *state == IN_PARTS);
  *state = element ? IN_PARTS : WHOLE;
  if (element) is_new &= !(*hash_map_slot(named, element << 32 | port))++;
  return REQUIRE(v, inst, is_new, rule, "the graph already has an %s for this",
                 opcode_name_of(v, inst));
}

static bool check_port(validator* v, spvp_inst inst, spvp_type graph, hash_map* named) {
  const spvp_module* m = v->m;
  uint32_t is_output = spvp_opcode(m, inst) == SpvOpGraphSetOutputARM;
  for (uint32_t i = is_output; i < spvp_operand_count(m, inst); i++) {
    if (!expect(v, inst, i, INT32)) return false;
    CHECK(v, inst, !v->vulkan || is_constant(m, spvp_operand(m, inst, i)),
          is_output ? VUID(OpGraphSetOutputARM, 09932) : VUID(OpGraphInputARM, 09931),
          "%s must be a constant", operand_label(v, inst, i));
  }
  uint64_t index = 0, element = 0;
  if (!known_integer(m, spvp_operand(m, inst, is_output), &index)) return true;
  uint32_t inputs = spvp_operand(m, graph, 0), ports = spvp_operand_count(m, graph) - 1;
  uint32_t count = is_output ? ports - inputs : inputs;
  CHECK(v, inst, index < count, rule, "the graph has only %u %s", count,
        is_output ? "outputs" : "inputs");
  uint32_t port = (uint32_t)index + (is_output ? inputs : 0);
  spvp_type type = spvp_operand(m, graph, 1 + port);
  spvp_inst element_index = spvp_operand(m, inst, is_output + 1);
  bool is_known = known_integer(m, element_index, &element);
  if (element_index) {
    uint32_t length = spvp_element_count(m, type);
    CHECK(v, inst, is_array(m, type) && (!length || element < length), rule,
          "%s has no such element", name_of(v, type));
    type = spvp_operand(m, type, 0);
  }
  spvp_type given = is_output ? operand_type(m, inst, 0) : spvp_type_of(m, inst);
  return expect_type(v, inst, given, SAME, type, "the value") &&
         ((element_index && !is_known) || claim(v, inst, named, port, is_known ? element + 1 : 0));
}

static bool check_graph(validator* v, spvp_inst graph) {
  const spvp_module* m = v->m;
  hash_map named = {.heap = v->ir->heap};
  for (spvp_inst inst = graph; inst && spvp_opcode(m, inst) != SpvOpGraphEndARM;
       inst = spvp_next(m, inst)) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode == SpvOpGraphInputARM || opcode == SpvOpGraphSetOutputARM) {
      check_port(v, inst, spvp_type_of(m, graph), &named);
    }
  }
  hash_map_free(&named);
  return true;
}

// Whether no other instruction has claimed the key.
static bool is_first_with(validator* v, spvp_inst inst, const void* key, size_t size) {
  uint32_t* first = hash_map_slot_bytes(&computation_state_of(v)->graph_keys, key, size);
  if (!*first) *first = inst;
  return *first == inst;
}

static bool check_entry_point(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_inst graph = spvp_operand(m, inst, 0);
  spvp_type type = spvp_type_of(m, graph);
  CHECK(v, inst,
        spvp_opcode(m, graph) == SpvOpGraphARM && spvp_opcode(m, type) == SpvOpTypeGraphARM, rule,
        "%s is no graph", name_of(v, graph));
  const char* name = spvp_string(m, inst, 1);
  size_t length = strlen(name);
  // Padded to be longer than a constant's key.
  const char* key = arena_format(&v->memory, "graph %s", name);
  CHECK(v, inst, is_first_with(v, inst, key, strlen(key)), rule,
        "another graph entry point has this name");
  spvp_span interface = spvp_operands(m, inst, 2 + (uint32_t)length / 4);
  spvp_span ports = spvp_operands(m, type, 1);
  CHECK(v, inst, interface.count == ports.count, rule,
        "the interface needs %u variables, one for each input and output", ports.count);
  for (uint32_t i = 0; i < ports.count; i++) {
    spvp_inst variable = interface.items[i];
    CHECK(v, inst,
          is_variable(m, variable) &&
              spvp_operand(m, variable, 0) == SpvStorageClassUniformConstant &&
              variable_data_type(m, variable) == ports.items[i],
          rule, "%s must be a UniformConstant variable that holds %s", name_of(v, variable),
          name_of(v, ports.items[i]));
  }
  return true;
}

static bool check_constant_id(validator* v, spvp_inst inst) {
  return REQUIRE(v, inst, is_first_with(v, inst, spvp_operands(v->m, inst, 0).items, 4), rule,
                 "another graph constant has this id");
}

// NonSemantic.Graph.DebugInfo

enum { DEBUG_GRAPH = 1, DEBUG_OPERATION, DEBUG_TENSOR, FIRST = 2 };

static bool check_tensor_description(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type type = operand_type(m, inst, FIRST);
  bool is_indexed = spvp_operand_count(m, inst) > FIRST + 2;
  return expect_type(v, inst, is_indexed ? spvp_element_type(m, type, 0) : type, TYPE(TensorARM), 0,
                     "what it describes") &&
         expect_named(v, inst, FIRST + 2, UINT32 | CONSTANT, "the index");
}

static bool check_operation_description(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_inst graph = spvp_operand(m, inst, FIRST);
  CHECK(v, inst,
        spvp_opcode(m, graph) == SpvOpExtInst &&
            spvp_operand(m, graph, 0) == spvp_operand(m, inst, 0) &&
            spvp_operand(m, graph, 1) == DEBUG_GRAPH,
        rule, "%s is no DebugGraph", name_of(v, graph));
  spvp_span operations = spvp_operands(m, inst, FIRST + 2);
  spvp_foreach (operations, operation) {
    CHECK(v, inst, spvp_parent(m, operation) == SPVP_FUNCTIONS, rule, "%s is not in a graph",
          name_of(v, operation));
  }
  return true;
}

bool check_graph_debug_info(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint32_t number = spvp_operand(m, inst, 1);
  if (number < DEBUG_GRAPH || number > DEBUG_TENSOR) return true;
  CHECK(v, inst, spvp_opcode(m, spvp_operand(m, inst, FIRST + 1)) == SpvOpString, rule,
        "the name must be an OpString");
  if (number == DEBUG_TENSOR) return check_tensor_description(v, inst);
  if (number == DEBUG_OPERATION) return check_operation_description(v, inst);
  return REQUIRE(v, inst, spvp_opcode(m, spvp_operand(m, inst, FIRST)) == SpvOpGraphARM, rule,
                 "it must describe an OpGraphARM");
}

const signature* graph_signature(SpvOp opcode) {
  switch (opcode) {
    SIGNATURE(SpvOpGraphARM, check_graph, TYPE(GraphARM))
    SIGNATURE(SpvOpGraphEntryPointARM, check_entry_point, ANY)
    SIGNATURE(SpvOpGraphConstantARM, check_constant_id, TYPE(TensorARM))
    default:
      return NULL;
  }
}
