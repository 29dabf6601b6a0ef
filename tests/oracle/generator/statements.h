// Random statements, written a line at a time.
#ifndef TESTS_ORACLE_GENERATOR_STATEMENTS_H_
#define TESTS_ORACLE_GENERATOR_STATEMENTS_H_

#include <string>

#include "tests/oracle/generator/state.h"

namespace oracle {

// Statements in the current scope, fewer than `count` if the function's budget runs out.
void WriteStatements(State& state, int count);

// An indented scope of statements, without its braces, that may end in a jump.
void WriteBlock(State& state, int jump_percent = 0);

// Declares a local variable with an initial value.
void WriteDeclaration(State& state, const Type* type);

// Calls a function, if one can be called, and uses its result.
void WriteCall(State& state);

// Mixes most of the writable variables from index `first` on into the invocation's hash.
void WriteHashOfVariables(State& state, size_t first);

void WriteLoop(State& state);

// One to three short loops that share their variables. They read the portable profile's tables.
void WriteShortLoops(State& state);

// A condition that, as a rule, differs between invocations.
std::string Condition(State& state);

std::string ReturnStatement(State& state);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_STATEMENTS_H_
