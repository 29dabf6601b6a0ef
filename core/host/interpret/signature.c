// Folds operands into a hash and a weighted sum, and makes results from those.
#include "core/host/interpret/signature.h"

#include <math.h>

#include "core/host/interpret/rounding.h"

void signature_add(const machine* x, signature* s, uint32_t role, scalar operand) {
  s->flags |= operand.flags & (VALUE_UNRELIABLE | VALUE_NARROWED);
  uint64_t key = digest_mix(0, role);
  bool is_float = format_is_float(operand.format);
  double real = is_float ? real_of(operand) : 0;
  if (is_float && !x->inputs->exact_floats && isfinite(real)) {
    double weight = 1 + (double)(key % 1024) / 512;
    s->sum += weight * real;
    if (x->has_bounds) s->error += weight * operand.error;
    return;
  }
  if (is_float && !x->inputs->exact_floats) s->flags |= VALUE_UNSTABLE;
  if (operand.bits) s->hash += digest_mix(key, operand.bits);
}

scalar signature_result(const machine* x, const signature* s, uint32_t index, uint8_t format) {
  uint64_t key = digest_mix(s->hash, index);
  scalar result;
  if (format_is_float(format)) {
    // This triangle wave has a slope of 1/2.
    double turns = (double)(stimulus_hash(x->inputs, key) % 4096) / 4096 + s->sum / 4;
    result = scalar_of_real(format, 2 * fabs(turns - floor(turns) - 0.5));
    if (s->error != 0) result.error = (float)(fmin(s->error, 2) / 2 + rounding_unit(format));
    if (result.error > 0x1p-5) result.flags = VALUE_UNSTABLE;
  } else {
    double cell = s->sum * 8 + 0.3;
    result = stimulus_draw(x->inputs, digest_mix(key, arithmetic_encode(floor(cell), 64)), format);
    double margin = 64 * (s->error + fabs(s->sum) * rounding_unit(FORMAT_FLOAT | 32));
    if (floor(cell - margin) != floor(cell + margin)) result.flags = VALUE_UNSTABLE;
  }
  result.flags |= s->flags & (format == FORMAT_BOOL ? VALUE_UNRELIABLE : UINT8_MAX);
  return result;
}
