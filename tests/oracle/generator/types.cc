// Names and shapes of GLSL types.
#include "tests/oracle/generator/types.h"

#include <algorithm>

namespace oracle {

using Parts = std::vector<const Type*>;

int Type::Scalars() const {
  int count = kind == kScalar ? 1 : 0;
  for (const Type* part : parts) count += part->Scalars();
  return count;
}

bool Type::Holds(const Type* wanted, bool for_writing) const {
  if (this == wanted) return true;
  if (kind == kVector && wanted->IsBasic()) {
    return scalar == wanted->scalar && (!for_writing || wanted->Width() <= Width());
  }
  return std::any_of(parts.begin(), parts.end(),
                     [&](const Type* part) { return part->Holds(wanted, for_writing); });
}

const Type* Types::Basic(const Scalar& scalar, int width) {
  if (width == 1) return Intern({Type::kScalar, scalar.name, &scalar, {}});
  const std::string name = scalar.prefix + ("vec" + std::to_string(width));
  return Intern({Type::kVector, name, &scalar, Parts(width, Basic(scalar))});
}

const Type* Types::Matrix(const Scalar& scalar, int columns, int rows) {
  const std::string name =
      scalar.prefix + ("mat" + std::to_string(columns) + "x" + std::to_string(rows));
  return Intern({Type::kMatrix, name, &scalar, Parts(columns, Basic(scalar, rows))});
}

const Type* Types::Array(const Type* element, int length) {
  std::string name = element->name;
  name.insert(std::min(name.find('['), name.size()), "[" + std::to_string(length) + "]");
  return Intern({Type::kArray, name, nullptr, Parts(length, element)});
}

const Type* Types::Struct(const std::string& name, const Parts& members) {
  return Intern({Type::kStruct, name, nullptr, members});
}

}  // namespace oracle
