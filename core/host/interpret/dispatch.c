// Chooses the invocations of a run, and starts them in batches. Those of a batch are alive
// together: one alone if the modules have no rendezvous, and else a subgroup or a workgroup.
#include "core/host/interpret/dispatch.h"

#include "core/host/interpret/entry.h"
#include "core/host/interpret/execute.h"
#include "core/host/interpret/inputs.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/outputs.h"
#include "core/host/interpret/schedule.h"

enum { MAX_WORKGROUP = 1024, QUAD = 4 };

// It runs `count` of the `size` invocations of each workgroup. A stage that has none is one.
typedef struct plan {
  uint32_t workgroups, size, count, batch;
  bool has_quads;
  uint32_t quad_row;  // If quads are squares of a grid, the length of its rows; else 0.
} plan;

static void initialise(machine* x, lifetime beginning) {
  spvp_foreach (x->program->initialised, variable) {
    scalar pointer = first_scalar(x, variable);
    if (x->objects.items[pointer.object].lifetime != beginning) continue;
    x->current = variable;
    spvp_inst initial = initialiser_of(x->m, variable);
    memory_store(x, pointer, spvp_type_of(x->m, initial), value_of(x, initial));
  }
}

static scalar argument(machine* x, place where, uint8_t format) {
  uint64_t aliased = x->inputs->aliased_arguments;
  if (where.number < 64 && aliased >> where.number & 1) where.number = __builtin_ctzll(aliased);
  return input_read(x, where, format);
}

static void begin_invocation(machine* x) {
  spvp_function function = entry_function(x->m, x->program->entry);
  initialise(x, LIFETIME_INVOCATION);
  place where = {.kind = PLACE_ARGUMENT};
  spvp_foreach_parameter (x->m, function, parameter) {
    value v = value_of(x, parameter);
    value_clear(x, v, spvp_type_of(x->m, parameter), 0);
    for (where.offset = 0; where.offset < v.count; where.offset++) {
      v.at[where.offset] = argument(x, where, v.at[where.offset].format);
    }
    where.number++;
  }
  execute_enter(x, function);
}

// The first, and then one from each equal share of the rest. The share's last, and one that the
// code may single out, are favoured.
static uint32_t sampled_position(const stimulus* inputs, uint32_t i, const plan* p) {
  if (!i || p->count == p->size || p->batch > 1 || inputs->style % 3 == 0) return i;
  uint64_t before = (uint64_t)(i - 1) * (p->size - 1) / (p->count - 1);
  uint64_t last = (uint64_t)i * (p->size - 1) / (p->count - 1);
  uint64_t hash = stimulus_hash(inputs, i);
  const survey* s = inputs->survey;
  uint64_t compared = s->compared.count ? s->compared.items[hash % s->compared.count] : 0;
  if (inputs->style % 3 == 1 && compared > before && compared <= last) return compared;
  return inputs->style % 7 == 5 ? last : last - hash % (last - before);
}

// The index in its grid of the invocation at a position, where four in a row form a square.
static uint32_t index_in_grid(uint32_t position, uint32_t row) {
  if (!row) return position;
  uint32_t quad = position / QUAD;
  return (quad / (row / 2) * 2 + position / 2 % 2) * row + quad % (row / 2) * 2 + position % 2;
}

// In some runs a primitive covers only a part of each quad.
static bool begins_as_helper(const machine* x, const plan* p, uint32_t position) {
  const stimulus* inputs = x->inputs;
  if (!p->has_quads || x->program->model != SpvExecutionModelFragment || inputs->job) return false;
  uint64_t uncovered = stimulus_hash(inputs, position / QUAD) % ((1 << QUAD) - 1);
  return inputs->style % 5 == 3 && uncovered >> position % QUAD & 1;
}

static void place_invocation(machine* x, const plan* p, uint32_t i, invocation* self) {
  uint32_t position = sampled_position(x->inputs, i, p);
  uint32_t first = (x->workgroup - 1) * p->size + 1;
  uint32_t index = index_in_grid(position, p->quad_row);
  bool is_helper = begins_as_helper(x, p, position);
  if (!self->registers) {
    self->registers = heap_resize(x->heap, NULL, (x->program->register_count + 1) * sizeof(scalar));
  }
  *self = (invocation){
      .number = first + index,
      .context = i % p->batch,
      .local_index = index,
      .subgroup = position / x->inputs->subgroup_size,
      .lane = position % x->inputs->subgroup_size,
      .quad = p->has_quads ? first + index_in_grid(position / QUAD * QUAD, p->quad_row) : 0,
      .began_as_helper = is_helper,
      .is_helper = is_helper,
      .registers = self->registers,
      .frames = {self->frames.items, 0, self->frames.capacity}};
}

static void run_workgroup(machine* x, const plan* p, invocation* batch) {
  x->mesh_counts[0] = x->mesh_counts[1] = 0;
  initialise(x, LIFETIME_WORKGROUP);
  for (uint32_t done = 0; done < p->count && !x->stop; done += p->batch) {
    uint32_t count = p->count - done < p->batch ? p->count - done : p->batch;
    for (uint32_t i = 0; i < count && !x->stop; i++) {
      x->self = &batch[i];
      place_invocation(x, p, done + i, x->self);
      begin_invocation(x);
    }
    if (!x->stop) schedule_run(x, batch, count);
  }
  if (!x->stop) output_workgroup(x);
}

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

// One invocation alone is the least likely to meet undefined behaviour, and many reach most code.
static uint32_t sampled_count(const machine* x) {
  static const uint32_t alone[] = {1, 3, 1, 8};
  const bool* has = x->inputs->survey->has_rendezvous;
  uint32_t choice = x->inputs->style % COUNT_OF(alone);
  uint32_t size = x->inputs->subgroup_size;
  if (has[RENDEZVOUS_SUBGROUP]) return choice == 1 ? size + QUAD : choice == 3 ? 2 * size : size;
  if (has[RENDEZVOUS_QUAD]) return choice == 3 ? 2 * QUAD : QUAD;
  return alone[choice];
}

static void plan_workgroups(machine* x, plan* p) {
  const stimulus* inputs = x->inputs;
  const uint32_t* size = x->program->group_size;
  p->size = size[0] * size[1] * size[2];
  p->workgroups = inputs->job ? inputs->job->size : 1U + (p->size == 1 && inputs->style % 2);
  uint32_t farthest = inputs->style % 5 != 3 ? 0 : inputs->style % 2 ? 2 : 63;
  for (uint32_t i = 0; i < 3 && !inputs->job; i++) {
    x->group_id[i] = stimulus_hash(inputs, i) % (farthest + 1);
    x->group_count[i] = x->group_id[i] + 1 + (i == 0);
  }
  if (inputs->job) x->group_count[0] = p->workgroups;
  bool has_barriers = inputs->survey->has_rendezvous[RENDEZVOUS_WORKGROUP];
  // In the other stages, the invocations of a workgroup share their outputs.
  bool is_whole = inputs->job || has_barriers ||
                  (x->program->model != SpvExecutionModelGLCompute && !x->program->is_kernel);
  p->count = is_whole ? p->size : least(p->size, sampled_count(x));
  if (inputs->survey->has_rendezvous[RENDEZVOUS_SUBGROUP] && p->count % p->batch) {
    p->count = least(p->size, p->count + p->batch - p->count % p->batch);
  }
  if (has_barriers) p->batch = p->count;
  if (p->batch > MAX_WORKGROUP) {
    machine_stop(x, STOP_UNSUPPORTED, "has a barrier in a workgroup of over 1,024 invocations");
  }
  bool has_squares =
      entry_execution_mode(x->m, x->program->entry, SpvExecutionModeDerivativeGroupQuadsKHR);
  if (has_squares && size[0] % 2 == 0 && size[1] % 2 == 0) p->quad_row = size[0];
}

static bool has_workgroups(SpvExecutionModel model) {
  return model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel ||
         model == SpvExecutionModelTessellationControl || model == SpvExecutionModelTaskEXT ||
         model == SpvExecutionModelMeshEXT || model == SpvExecutionModelTaskNV ||
         model == SpvExecutionModelMeshNV;
}

static plan make_plan(machine* x) {
  const interpret_job* job = x->inputs->job;
  bool is_fragment = x->program->model == SpvExecutionModelFragment;
  plan p = {.workgroups = 1,
            .batch = x->interleaves ? x->inputs->subgroup_size : 1,
            .has_quads = x->interleaves};
  if (has_workgroups(x->program->model)) {
    plan_workgroups(x, &p);
    return p;
  }
  p.size = p.count = !job ? sampled_count(x) : is_fragment ? job->size * job->size : job->size;
  if (job && is_fragment && p.has_quads && job->size % 2 == 0) p.quad_row = job->size;
  return p;
}

void dispatch_run(machine* x) {
  if (x->stop) return;
  const bool* has = x->inputs->survey->has_rendezvous;
  x->interleaves = has[RENDEZVOUS_QUAD] || has[RENDEZVOUS_SUBGROUP];
  for (uint32_t i = 0; i < 3; i++) x->group_count[i] = 1;
  plan p = make_plan(x);
  if (x->stop) return;
  invocation* batch = x->self = heap_zeroed(x->heap, least(p.batch, p.count) + 1, sizeof *batch);
  initialise(x, LIFETIME_RUN);
  for (x->workgroup = 1; x->workgroup <= p.workgroups && !x->stop; x->workgroup++) {
    run_workgroup(x, &p, batch);
    x->group_id[0]++;
  }
  // Many shaders measure an array and then trust an index.
  x->current = 0;
  if (!x->original && memory_was_overrun(x)) {
    machine_fault(x, "accesses a runtime array past its length");
  }
}
