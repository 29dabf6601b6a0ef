# Makes shaders fast: inlines everything, then optimises the result.
version: 1
name: performance
id-overflow: compact
plugins: [dead-code, ssa-rewrite, wrap-opkill]
passes:
  - wrap-opkill
  - ssa-rewrite
  - eliminate-dead-code-aggressive
