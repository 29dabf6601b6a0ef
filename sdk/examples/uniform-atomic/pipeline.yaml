# Subgroup operations need SPIR-V 1.3, to which the pass may raise a module for this environment.
version: 1
name: reduced
plugins: [uniform-atomic]
target-env: vulkan1.3
passes:
  - include: performance
  - reduce-atomics
