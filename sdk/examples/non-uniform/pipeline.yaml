# After `performance`, indices are values instead of variables, so more are known to be uniform.
version: 1
name: inferred
plugins: [non-uniform]
passes:
  - include: performance
  - infer-non-uniform
