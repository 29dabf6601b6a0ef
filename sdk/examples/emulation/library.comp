// The functions that `emulate` calls. library.spvasm is made from this file:
//   glslang -V --no-link library.comp -o library.spv && spvpass dis library.spv -o library.spvasm
#version 450

#define FUNCTIONS(T)                                                           \
  T subtract(T a, T b) { precise T difference = a + -b; return difference; } \
  T power(T x, T y) { return exp2(y * log2(x)); }

FUNCTIONS(float)
FUNCTIONS(vec2)
FUNCTIONS(vec3)
FUNCTIONS(vec4)
