// The common part of OpenCL.std. Most of it is said in terms of core and GLSL.std.450 operations.
#include <math.h>
#include <spirv/unified1/OpenCL.std.h>

#include "core/host/interpret/checks.h"
#include "core/host/interpret/compute.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/memory.h"

#define CL(name) OpenCLstd_##name

// OpenCL gives these a result for more operands than GLSL does. There the interpreter's result is
// unstable, which costs evidence but raises no false alarm.
// clang-format off
static const uint32_t equivalents[] = {
    [CL(Acos)] = GLSL(Acos), [CL(Acosh)] = GLSL(Acosh), [CL(Asin)] = GLSL(Asin),
    [CL(Asinh)] = GLSL(Asinh), [CL(Atan)] = GLSL(Atan), [CL(Atan2)] = GLSL(Atan2),
    [CL(Atanh)] = GLSL(Atanh), [CL(Ceil)] = GLSL(Ceil), [CL(Cos)] = GLSL(Cos),
    [CL(Cosh)] = GLSL(Cosh), [CL(Exp)] = GLSL(Exp), [CL(Exp2)] = GLSL(Exp2),
    [CL(Fabs)] = GLSL(FAbs), [CL(Floor)] = GLSL(Floor), [CL(Fma)] = SpvOpFmaKHR,
    [CL(Fmax)] = GLSL(NMax), [CL(Fmin)] = GLSL(NMin), [CL(Fmod)] = SpvOpFRem,
    [CL(Ldexp)] = GLSL(Ldexp), [CL(Log)] = GLSL(Log), [CL(Log2)] = GLSL(Log2),
    [CL(Mad)] = GLSL(Fma), [CL(Pow)] = GLSL(Pow), [CL(Powr)] = GLSL(Pow),
    [CL(Rint)] = GLSL(RoundEven), [CL(Rsqrt)] = GLSL(InverseSqrt), [CL(Sin)] = GLSL(Sin),
    [CL(Sinh)] = GLSL(Sinh), [CL(Sqrt)] = GLSL(Sqrt), [CL(Tan)] = GLSL(Tan),
    [CL(Tanh)] = GLSL(Tanh), [CL(Trunc)] = GLSL(Trunc),
    [CL(Half_cos)] = GLSL(Cos), [CL(Half_divide)] = SpvOpFDiv, [CL(Half_exp)] = GLSL(Exp),
    [CL(Half_exp2)] = GLSL(Exp2), [CL(Half_log)] = GLSL(Log), [CL(Half_log2)] = GLSL(Log2),
    [CL(Half_powr)] = GLSL(Pow), [CL(Half_rsqrt)] = GLSL(InverseSqrt), [CL(Half_sin)] = GLSL(Sin),
    [CL(Half_sqrt)] = GLSL(Sqrt), [CL(Half_tan)] = GLSL(Tan),
    [CL(Native_cos)] = GLSL(Cos), [CL(Native_divide)] = SpvOpFDiv, [CL(Native_exp)] = GLSL(Exp),
    [CL(Native_exp2)] = GLSL(Exp2), [CL(Native_log)] = GLSL(Log), [CL(Native_log2)] = GLSL(Log2),
    [CL(Native_powr)] = GLSL(Pow), [CL(Native_rsqrt)] = GLSL(InverseSqrt),
    [CL(Native_sin)] = GLSL(Sin), [CL(Native_sqrt)] = GLSL(Sqrt), [CL(Native_tan)] = GLSL(Tan),
    [CL(FClamp)] = GLSL(NClamp), [CL(Degrees)] = GLSL(Degrees), [CL(FMax_common)] = GLSL(FMax),
    [CL(FMin_common)] = GLSL(FMin), [CL(Mix)] = GLSL(FMix), [CL(Radians)] = GLSL(Radians),
    [CL(Step)] = GLSL(Step), [CL(Smoothstep)] = GLSL(SmoothStep), [CL(Sign)] = GLSL(FSign),
    [CL(Cross)] = GLSL(Cross), [CL(Distance)] = GLSL(Distance), [CL(Length)] = GLSL(Length),
    [CL(Normalize)] = GLSL(Normalize), [CL(Fast_distance)] = GLSL(Distance),
    [CL(Fast_length)] = GLSL(Length), [CL(Fast_normalize)] = GLSL(Normalize),
    [CL(SAbs)] = GLSL(SAbs), [CL(SClamp)] = GLSL(SClamp), [CL(UClamp)] = GLSL(UClamp),
    [CL(SMax)] = GLSL(SMax), [CL(UMax)] = GLSL(UMax), [CL(SMin)] = GLSL(SMin),
    [CL(UMin)] = GLSL(UMin), [CL(Popcount)] = SpvOpBitCount, [CL(SMul24)] = SpvOpIMul,
    [CL(UMul24)] = SpvOpIMul,
};
// clang-format on

static bool run_equivalent(machine* x, const operation* op, uint32_t code) {
  shaped in[ARITHMETIC_MAX_OPERANDS];
  if (op->operands.count > ARITHMETIC_MAX_OPERANDS) return false;
  for (uint32_t k = 0; k < op->operands.count; k++) {
    in[k] = (shaped){operand_value(x, op, k), operand_scalar(x, op, k).format, 0};
  }
  shaped out = {op->result, layout_of(x, op->type)->format, 0};
  return compute_shaped(x, code, in, op->operands.count, &out, 1);
}

// Functions of one float that are another one with a constant.
static bool run_with_constant(machine* x, const operation* op, uint32_t number) {
  for (uint32_t i = 0; i < op->result.count; i++) {
    scalar s = scalar_at(operand_value(x, op, 0), i);
    if (!format_is_float(s.format)) return false;
    scalar ten = scalar_of_real(s.format, 10);
    // clang-format off
    switch (number) {
      case CL(Half_recip): case CL(Native_recip):
        s = compute_pair(x, SpvOpFDiv, scalar_of_real(s.format, 1), s); break;
      case CL(Exp10): case CL(Half_exp10): case CL(Native_exp10):
        s = compute_pair(x, GLSL(Pow), ten, s); break;
      case CL(Log10): case CL(Half_log10): case CL(Native_log10):
        s = compute_pair(x, SpvOpFDiv, compute_one(x, GLSL(Log), s.format, s),
                         compute_one(x, GLSL(Log), s.format, ten));
        break;
      default: return false;
    }
    // clang-format on
    op->result.at[i] = s;
  }
  return op->result.count != 0;
}

static bool is_signed_variant(uint32_t number) {
  // clang-format off
  switch (number) {
    case CL(SAbs_diff): case CL(SAdd_sat): case CL(SSub_sat): case CL(SHadd): case CL(SRhadd):
    case CL(SMul_hi): case CL(SMad_hi):
      return true;
    default: return false;
  }
  // clang-format on
}

// False if it is none of the functions that work on bits.
static bool integer_function(uint32_t number, const scalar* in, bool is_vector, uint64_t* out) {
  bool is_signed = is_signed_variant(number);
  uint32_t width = format_width(in->format);
  __int128 a = is_signed ? (__int128)signed_of(in[0]) : in[0].bits;
  __int128 b = is_signed ? (__int128)signed_of(in[1]) : in[1].bits;
  uint64_t high = (uint64_t)((unsigned __int128)a * (unsigned __int128)b >> width);
  uint64_t sign = UINT64_C(1) << (width - 1);
  uint32_t turn = in[1].bits % width;
  // clang-format off
  switch (number) {
    case CL(UAbs): *out = in[0].bits; break;
    case CL(SAbs_diff): case CL(UAbs_diff): *out = (uint64_t)(a > b ? a - b : b - a); break;
    case CL(SAdd_sat): case CL(UAdd_sat): *out = saturated(a + b, width, is_signed); break;
    case CL(SSub_sat): case CL(USub_sat): *out = saturated(a - b, width, is_signed); break;
    case CL(SHadd): case CL(UHadd): *out = (uint64_t)((a + b) >> 1); break;
    case CL(SRhadd): case CL(URhadd): *out = (uint64_t)((a + b + 1) >> 1); break;
    case CL(SMul_hi): case CL(UMul_hi): *out = high; break;
    case CL(SMad_hi): case CL(UMad_hi): *out = high + in[2].bits; break;
    case CL(SMad24): case CL(UMad24): *out = in[0].bits * in[1].bits + in[2].bits; break;
    case CL(Clz): *out = in->bits ? __builtin_clzll(in->bits) - (64 - width) : width; break;
    case CL(Ctz): *out = in->bits ? (uint32_t)__builtin_ctzll(in->bits) : width; break;
    case CL(Rotate): *out = in->bits << turn | in->bits >> (width - turn) % width; break;
    case CL(S_Upsample): case CL(U_Upsample): *out = in[0].bits << width % 64 | in[1].bits; break;
    case CL(Bitselect): *out = (in[0].bits & ~in[2].bits) | (in[1].bits & in[2].bits); break;
    case CL(Copysign): *out = (in[0].bits & ~sign) | (in[1].bits & sign); break;
    case CL(Round): *out = scalar_of_real(in->format, round(real_of(*in))).bits; break;
    case CL(Select): *out = in[is_vector ? signed_of(in[2]) < 0 : in[2].bits != 0].bits; break;
    default: return false;
  }
  // clang-format on
  return true;
}

static bool run_on_bits(machine* x, const operation* op, uint32_t number) {
  for (uint32_t i = 0; i < op->result.count; i++) {
    scalar in[3];
    uint8_t flags = 0;
    for (uint32_t k = 0; k < COUNT_OF(in); k++) {
      in[k] = scalar_at(operand_value(x, op, k < op->operands.count ? k : 0), i);
      bool is_inexact = x->has_bounds && (in[k].error != 0 || in[k].flags & VALUE_EITHER_ZERO);
      flags |=
          (in[k].flags & (VALUE_UNRELIABLE | VALUE_NARROWED)) | (is_inexact ? VALUE_UNSTABLE : 0);
    }
    uint64_t bits = 0;
    if (!integer_function(number, in, op->result.count > 1, &bits)) return false;
    op->result.at[i] = scalar_of(layout_of(x, op->type)->format, bits);
    op->result.at[i].flags = flags;
  }
  return op->result.count != 0;
}

// vloadn and vstoren, and their forms for halves. `offset` counts vectors of `v`'s size.
static void transfer_vector(machine* x, const operation* op, uint32_t number) {
  bool stores = !op->result.count;
  bool is_half = number >= CL(Vload_half);
  value v = stores ? operand_value(x, op, 0) : op->result;
  uint8_t format = stores ? v.at->format : layout_of(x, op->type)->format;
  uint8_t stored = is_half ? FORMAT_FLOAT | 16 : format;
  scalar offset = operand_scalar(x, op, stores);
  scalar pointer = operand_scalar(x, op, stores + 1);
  uint64_t length = number >= CL(Vloada_halfn) && v.count == 3 ? 4 : v.count;
  pointer.bits += offset.bits * length * format_size(stored);
  pointer.flags |= offset.flags & VALUE_UNRELIABLE;
  for (scalar* s = v.at; s < v.at + v.count; s++, pointer.bits += format_size(stored)) {
    if (stores) {
      memory_write(x, pointer, is_half ? compute_one(x, SpvOpFConvert, stored, *s) : *s);
    } else {
      *s = memory_read(x, pointer, stored);
      if (is_half) *s = compute_one(x, SpvOpFConvert, format, *s);
    }
  }
}

static void shuffle(const machine* x, const operation* op) {
  uint32_t sources = op->operands.count - 1;
  uint32_t size = operand_value(x, op, 0).count;
  for (uint32_t i = 0; i < op->result.count; i++) {
    scalar index = scalar_at(operand_value(x, op, sources), i);
    op->result.at[i] =
        scalar_at(operand_value(x, op, index.bits / size % sources), index.bits % size);
    op->result.at[i].flags |= index.flags & VALUE_UNRELIABLE;
  }
}

static bool fits_24_bits(scalar s, bool is_signed) {
  return is_signed ? signed_of(s) == spvp_sign_extend(s.bits, 24) : s.bits < 1 << 24;
}

// The quick forms of functions promise less than the plain ones.
static void limit_promise(const machine* x, const operation* op, uint32_t number) {
  bool is_signed = number == CL(SMul24) || number == CL(SMad24);
  bool has_24_bits = is_signed || number == CL(UMul24) || number == CL(UMad24);
  for (uint32_t i = 0; i < op->result.count; i++) {
    if (number >= CL(Half_cos) && number <= CL(Native_tan)) relax_precision(x, &op->result.at[i]);
    for (uint32_t k = 0; has_24_bits && k < 2; k++) {
      if (fits_24_bits(scalar_at(operand_value(x, op, k), i), is_signed)) continue;
      op->result.at[i].flags |= VALUE_UNDEFINED;
    }
  }
}

static bool run_function(machine* x, const operation* op, uint32_t number) {
  bool has_equivalent = number < COUNT_OF(equivalents) && equivalents[number];
  bool is_known = has_equivalent ? run_equivalent(x, op, equivalents[number])
                                 : run_with_constant(x, op, number) || run_on_bits(x, op, number);
  if (is_known) limit_promise(x, op, number);
  return is_known;
}

bool run_opencl(machine* x, const operation* op) {
  if (op->code < CODE_OPENCL || op->code >= CODE_OTHER_SET || !op->operands.count) return false;
  uint32_t number = op->code - CODE_OPENCL;
  // clang-format off
  switch (number) {
    case CL(Prefetch): return true;
    case CL(Shuffle): case CL(Shuffle2): shuffle(x, op); return true;
    case CL(Vloadn): case CL(Vstoren): case CL(Vload_half): case CL(Vload_halfn):
    case CL(Vstore_half): case CL(Vstore_halfn): case CL(Vloada_halfn): case CL(Vstorea_halfn):
      transfer_vector(x, op, number);
      return true;
    default: return run_function(x, op, number);
  }
  // clang-format on
}
