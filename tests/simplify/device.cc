// Holds every value as a list of floats: a boolean is 0 or 1, and a matrix is its columns in a row.
#include "tests/simplify/device.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include <cmath>
#include <cstring>
#include <map>
#include <random>
#include <stdexcept>

namespace {

using Value = std::vector<float>;

constexpr uint32_t kGlsl = 0x10000;  // is added to the number of a GLSL.std.450 function

// The next float towards zero, as an approximation with an error of its own would give.
float Approximate(float x) { return std::nextafter(x, 0.0F); }

float Lane(uint32_t operation, float a, float b, float c) {
  // clang-format off
  switch (operation) {
    case SpvOpFNegate: return -a;
    case SpvOpFAdd: return a + b;
    case SpvOpFSub: return a - b;
    case SpvOpFMul: case SpvOpVectorTimesScalar: return a * b;
    case SpvOpFDiv: return a / b;
    case SpvOpSelect: return a != 0 ? b : c;
    case SpvOpLogicalNot: return a == 0;
    case SpvOpFOrdLessThan: return a < b;
    // As after translation by naga, the unordered comparison is the ordered one.
    case SpvOpFOrdGreaterThanEqual: case SpvOpFUnordGreaterThanEqual: return a >= b;
    case kGlsl + GLSLstd450FAbs: return std::fabs(a);
    case kGlsl + GLSLstd450Floor: return std::floor(a);
    case kGlsl + GLSLstd450Fract: return Approximate(a - std::floor(a));
    case kGlsl + GLSLstd450Sqrt: return std::sqrt(a);
    case kGlsl + GLSLstd450InverseSqrt: return Approximate(1 / std::sqrt(a));
    case kGlsl + GLSLstd450Cos: return a < 0 ? std::cos(a) : Approximate(std::cos(a));
    case kGlsl + GLSLstd450Pow: return std::exp2(b * std::log2(a));
    case kGlsl + GLSLstd450Fma: return std::fma(a, b, c);
    case kGlsl + GLSLstd450FMix: return a * (1 - c) + b * c;
    case kGlsl + GLSLstd450FMin: case kGlsl + GLSLstd450NMin: return std::isnan(a) || b < a ? b : a;
    case kGlsl + GLSLstd450FMax: case kGlsl + GLSLstd450NMax: return std::isnan(a) || b > a ? b : a;
    case kGlsl + GLSLstd450FClamp: return a < b ? b : a > c ? c : a;
    case kGlsl + GLSLstd450NClamp: return a > c ? c : a >= b ? a : b;
    default: throw std::runtime_error("Unknown operation " + std::to_string(operation));
  }
  // clang-format on
}

// Adds the products from the last to the first, fused.
float Dot(const float* a, size_t stride, const Value& b) {
  float sum = 0;
  for (size_t i = b.size(); i--;) sum = std::fma(a[i * stride], b[i], sum);
  return sum;
}

float Length(const Value& v) { return Approximate(std::sqrt(Dot(v.data(), 1, v))); }

Value Compute(uint32_t operation, size_t size, const std::vector<Value>& in) {
  Value out(size);
  for (size_t i = 0; i < size; i++) {
    // A scalar operand serves every component.
    const auto lane = [&](size_t k) { return k < in.size() ? in[k][i % in[k].size()] : 0; };
    if (operation == SpvOpDot) {
      out[i] = Dot(in[0].data(), 1, in[1]);
    } else if (operation == SpvOpTranspose) {
      out[i] = in[0][i % 3 * 3 + i / 3];
    } else if (operation == SpvOpVectorTimesMatrix) {
      out[i] = Dot(&in[1][3 * i], 1, in[0]);
    } else if (operation == SpvOpMatrixTimesVector) {
      out[i] = Approximate(Dot(&in[0][i], 3, in[1]));
    } else if (operation == kGlsl + GLSLstd450Length) {
      out[i] = Length(in[0]);
    } else if (operation == kGlsl + GLSLstd450Distance) {
      out[i] = Approximate(Length(Compute(SpvOpFSub, in[0].size(), in)));
    } else if (operation == kGlsl + GLSLstd450Normalize) {
      out[i] = lane(0) / Length(in[0]);
    } else {
      out[i] = Lane(operation, lane(0), lane(1), lane(2));
    }
  }
  return out;
}

Value Input(uint32_t seed, uint32_t location, size_t size) {
  static const float kSpecial[] = {NAN, NAN, INFINITY, -INFINITY, 0.0F, -0.0F, 1, 1};
  std::minstd_rand random(seed * 7919 + location * 104729 + 1);
  random.discard(3);
  Value value(size);
  for (float& x : value) {
    const bool is_special = seed % 2 && random() % 3 == 0;
    x = is_special ? kSpecial[random() % 8] : static_cast<float>(random() % 100000) / 9973 - 3;
  }
  return value;
}

corpus::Words BitsOf(Value value) {
  for (float& x : value) x = std::isnan(x) ? NAN : x;
  corpus::Words bits(value.size());
  std::memcpy(bits.data(), value.data(), value.size() * sizeof(float));
  return bits;
}

class Device {
 public:
  explicit Device(uint32_t seed) : seed_(seed) {}

  corpus::Words Run(const corpus::Words& module) {
    for (size_t at = corpus::kHeaderWords; at < module.size(); at += module[at] >> 16) {
      const corpus::Words w(&module[at], &module[at] + (module[at] >> 16));
      const uint32_t opcode = w[0] & 0xFFFF;
      if (opcode == SpvOpStore) {
        if (locations_.at(w[1]) == 0) return BitsOf(values_.at(w[2]));
      } else if (opcode == SpvOpDecorate) {
        locations_[w[1]] = w[3];
      } else if (opcode == SpvOpTypeFloat || opcode == SpvOpTypeBool) {
        sizes_[w[1]] = 1;
      } else if (opcode == SpvOpTypeVector || opcode == SpvOpTypeMatrix) {
        sizes_[w[1]] = sizes_.at(w[2]) * w[3];
      } else if (HasValue(opcode)) {
        values_[w[2]] = Evaluate(opcode, sizes_.at(w[1]), {w.begin() + 3, w.end()});
      }
    }
    throw std::runtime_error("Nothing is stored at location 0");
  }

 private:
  static bool HasValue(uint32_t opcode) {
    return opcode == SpvOpUndef || opcode == SpvOpExtInst ||
           (opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull) ||
           (opcode >= SpvOpLoad && opcode <= SpvOpPhi);
  }

  Value Evaluate(uint32_t opcode, size_t size, corpus::Words operands) {
    Value out(size);
    switch (opcode) {
      case SpvOpUndef:
      case SpvOpConstantNull:
      case SpvOpConstantFalse:
        return out;
      case SpvOpConstantTrue:
        return {1};
      case SpvOpConstant:
        std::memcpy(out.data(), operands.data(), sizeof(float));
        return out;
      case SpvOpLoad:
        return Input(seed_, locations_.at(operands[0]), size);
      case SpvOpConstantComposite:
      case SpvOpCompositeConstruct:
        return Joined(operands);
      case SpvOpCompositeExtract:
        return {values_.at(operands[0]).at(operands[1])};
      case SpvOpCompositeInsert:
        out = values_.at(operands[1]);
        out.at(operands[2]) = values_.at(operands[0])[0];
        return out;
      case SpvOpVectorShuffle:
        for (size_t i = 0; i < size; i++) {
          out[i] = Joined({operands[0], operands[1]}).at(operands[2 + i]);
        }
        return out;
      case SpvOpExtInst:
        opcode = kGlsl + operands[1];
        operands.erase(operands.begin(), operands.begin() + 2);
        break;
      default:
        break;
    }
    std::vector<Value> arguments;
    for (const uint32_t id : operands) arguments.push_back(values_.at(id));
    return Compute(opcode, size, arguments);
  }

  Value Joined(const corpus::Words& ids) {
    Value all;
    for (const uint32_t id : ids)
      all.insert(all.end(), values_.at(id).begin(), values_.at(id).end());
    return all;
  }

  uint32_t seed_;
  std::map<uint32_t, uint32_t> locations_;
  std::map<uint32_t, size_t> sizes_;  // of types, in scalars
  std::map<uint32_t, Value> values_;
};

}  // namespace

corpus::Words RunOnAwkwardDevice(const corpus::Words& module, uint32_t seed) {
  return Device(seed).Run(module);
}
