# Makes shaders fast: inlines everything, then optimises the result.
version: 1
name: performance
id-overflow: compact
plugins: [control-flow, dead-code, inline, ssa-rewrite, wrap-opkill]
passes:
  - wrap-opkill
  - inline-entry-points-exhaustive
  - ssa-rewrite
  - eliminate-dead-code-aggressive
  - simplify-cfg
