// Derivatives, and the sampling that needs them. A quad is four consecutive lanes, in two rows.
// Unless all four are active, a result is undefined.
#include "core/host/interpret/compute.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/sampling.h"

enum { QUAD = 4 };

// One number in each lane of a quad.
typedef struct quad_scalars {
  scalar at[QUAD];
  bool is_whole;
} quad_scalars;

static scalar fine_derivative(machine* x, const quad_scalars* q, uint32_t lane, uint32_t axis) {
  uint32_t step = 1 << axis;
  if (q->is_whole) return compute_pair(x, SpvOpFSub, q->at[lane | step], q->at[lane & ~step]);
  return scalar_undefined(q->at[lane].format);
}

// A device may take a coarse derivative from either row or column, and may do so for a plain one.
// So a plain one is coarse in half of the runs, and in the original both have an error bound.
static scalar derivative(machine* x, const quad_scalars* q, uint32_t lane, uint32_t axis,
                         uint32_t code) {
  bool is_plain = code < SpvOpDPdxFine;
  bool is_coarse = code >= SpvOpDPdxCoarse || (is_plain && !x->inputs->job && x->inputs->style % 2);
  scalar result = fine_derivative(x, q, is_coarse ? 0 : lane, axis);
  if ((is_plain || is_coarse) && x->has_bounds && !x->original) {
    double gap = real_of(fine_derivative(x, q, is_coarse ? lane : 0, axis)) - real_of(result);
    result.error += (float)(gap < 0 ? -gap : gap) / 4;
  }
  return result;
}

static scalar differentiate(machine* x, const quad_scalars* q, uint32_t lane, uint32_t code) {
  uint32_t kind = (code - SpvOpDPdx) % 3;
  if (kind < 2) return derivative(x, q, lane, kind, code);
  uint8_t format = q->at[lane].format;
  scalar across = compute_one(x, GLSL(FAbs), format, derivative(x, q, lane, 0, code));
  scalar down = compute_one(x, GLSL(FAbs), format, derivative(x, q, lane, 1, code));
  return compute_pair(x, SpvOpFAdd, across, down);
}

static quad_scalars gather(machine* x, const operation* op, invocation* const* quad,
                           uint32_t component) {
  bool is_sample = op->code < SpvOpDPdx || op->code > SpvOpFwidthCoarse;
  quad_scalars q = {.is_whole = true};
  for (uint32_t lane = 0; lane < QUAD; lane++) {
    q.is_whole &= quad[lane] != NULL;
    if (!quad[lane]) continue;
    x->self = quad[lane];
    q.at[lane] = is_sample ? sampling_coordinate(x, op, component)
                           : scalar_at(operand_value(x, op, 0), component);
  }
  return q;
}

static void run_derivative(machine* x, const operation* op, invocation* const* quad) {
  for (uint32_t i = 0; i < op->result.count; i++) {
    quad_scalars q = gather(x, op, quad, i);
    for (uint32_t lane = 0; lane < QUAD; lane++) {
      if (quad[lane])
        value_in(x, quad[lane], op->inst).at[i] = differentiate(x, &q, lane, op->code);
    }
  }
}

static void run_sample(machine* x, const operation* op, invocation* const* quad) {
  gradients of_lane[QUAD];
  uint32_t axes = image_axes(x, image_type_behind(x, operand_at(op, 0)));
  for (uint32_t i = 0; i < axes; i++) {
    quad_scalars q = gather(x, op, quad, i);
    for (uint32_t lane = 0; lane < QUAD; lane++) {
      for (uint32_t axis = 0; quad[lane] && axis < 2; axis++) {
        // The two lanes of a row have the same derivative along it.
        uint32_t twin = lane & ~(1U << axis);
        of_lane[lane].along[axis][i] = twin != lane && quad[twin]
                                           ? of_lane[twin].along[axis][i]
                                           : derivative(x, &q, lane, axis, SpvOpDPdx);
      }
    }
  }
  for (uint32_t lane = 0; lane < QUAD; lane++) {
    if (!quad[lane]) continue;
    x->self = quad[lane];
    operation own = operation_of(x, op->inst);
    sampling_run(x, &own, &of_lane[lane]);
  }
}

bool run_quad_operation(machine* x, const operation* op, tangle t) {
  if (x->slots[op->inst].rendezvous != RENDEZVOUS_QUAD) return false;
  for (invocation* const* quad = t.lanes; quad < t.lanes + t.size; quad += QUAD) {
    if (!quad[0] && !quad[1] && !quad[2] && !quad[3]) continue;
    if (op->code >= SpvOpDPdx && op->code <= SpvOpFwidthCoarse) {
      run_derivative(x, op, quad);
    } else {
      run_sample(x, op, quad);
    }
  }
  return true;
}
