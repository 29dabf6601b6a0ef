// Random expressions over what is in scope. Each is a primary expression, safe to embed anywhere,
// and adds its size to the current function's.
#ifndef TESTS_ORACLE_GENERATOR_EXPRESSIONS_H_
#define TESTS_ORACLE_GENERATOR_EXPRESSIONS_H_

#include <optional>
#include <string>

#include "tests/oracle/generator/state.h"

namespace oracle {

std::string Expression(State& state, const Type* type, int depth);

// A variable in scope, or a part of one, that has the type.
std::optional<std::string> Place(State& state, const Type* type, bool for_writing);

// A part of `variable` that has the type, which it must hold.
std::string PartOf(State& state, const Variable& variable, const Type* type, bool for_writing);

// A call of a function that fits the budget and returns `result`; of any function when null.
std::optional<Variable> Call(State& state, const Type* result);

// A uint in which every component of a basic value counts.
std::string Digest(State& state, const std::string& value, const Type* type);

// The GLSL functions that expressions call.
std::string HelperFunctions(const State& state);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_EXPRESSIONS_H_
