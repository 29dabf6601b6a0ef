// The GLSL types that generated programs use.
#ifndef TESTS_ORACLE_GENERATOR_TYPES_H_
#define TESTS_ORACLE_GENERATOR_TYPES_H_

#include <map>
#include <string>
#include <vector>

namespace oracle {

enum Family { kBools = 1, kSigned = 2, kUnsigned = 4, kFloats = 8, kInts = kSigned | kUnsigned };

struct Scalar {
  const char* name;
  const char* prefix;  // Of "vec" and "mat".
  const char* suffix;  // Of literals; null when they are written as conversions.
  Family family;
  int bits;
};

inline constexpr Scalar kBool = {"bool", "b", "", kBools, 1};
inline constexpr Scalar kInt = {"int", "i", "", kSigned, 32};
inline constexpr Scalar kUint = {"uint", "u", "u", kUnsigned, 32};
inline constexpr Scalar kFloat = {"float", "", "", kFloats, 32};
inline constexpr Scalar kUnusualScalars[] = {
    {"int8_t", "i8", nullptr, kSigned, 8},    {"uint8_t", "u8", nullptr, kUnsigned, 8},
    {"int16_t", "i16", nullptr, kSigned, 16}, {"uint16_t", "u16", nullptr, kUnsigned, 16},
    {"int64_t", "i64", "l", kSigned, 64},     {"uint64_t", "u64", "ul", kUnsigned, 64},
    {"float16_t", "f16", "hf", kFloats, 16},  {"double", "d", "lf", kFloats, 64}};

// Types are interned, so pointers to them can be compared.
struct Type {
  enum Kind { kScalar, kVector, kMatrix, kArray, kStruct };
  Kind kind;
  std::string name;
  const Scalar* scalar;            // Null for arrays and structs.
  std::vector<const Type*> parts;  // Components, columns, elements or members (m0, m1, ...).

  bool IsBasic() const { return kind == kScalar || kind == kVector; }
  bool Is(int families) const { return IsBasic() && (scalar->family & families) != 0; }
  int Count() const { return static_cast<int>(parts.size()); }
  int Width() const { return kind == kScalar ? 1 : Count(); }
  int Scalars() const;
  // Whether indexing, member selection and swizzles lead from this type to `wanted`.
  bool Holds(const Type* wanted, bool for_writing) const;
};

class Types {
 public:
  const Type* Basic(const Scalar& scalar, int width = 1);
  const Type* Matrix(const Scalar& scalar, int columns, int rows);
  const Type* Array(const Type* element, int length);
  const Type* Struct(const std::string& name, const std::vector<const Type*>& members);

 private:
  const Type* Intern(const Type& type) { return &types_.emplace(type.name, type).first->second; }

  std::map<std::string, Type> types_;
};

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_TYPES_H_
