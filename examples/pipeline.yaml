# Three passes, each from a shared object of its own.
version: 1
name: example
target-env: vulkan1.0
plugins: [wrap-opkill, ssa-rewrite, ccp]
verify: each
passes:
  - wrap-opkill
  - ssa-rewrite
  - ccp
