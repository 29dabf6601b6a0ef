# Makes modules small: inlines only where that saves bytes.
version: 1
name: size
id-overflow: compact
plugins: [control-flow, dead-code, ssa-rewrite, wrap-opkill]
passes:
  - wrap-opkill
  - ssa-rewrite
  - eliminate-dead-code-aggressive
  - simplify-cfg
