# Every key of version 1.
version: 1
name: stored
description: Uses each key once.
target-env: vulkan1.1
plugins: [ccp, checks]
verify: semantic
validate: {scalar-block-layout: true, max-id-bound: 100000}
accept: valid
checks:
  - limit-bindings
  - {check: forbid-capabilities, options: {names: Float64}}
preserve: [bindings, interface, spec-constants, layout]
float: exact
id-overflow: compact
on-failure: skip
allow-extensions: [SPV_ACME_tiles]
order: auto
passes:
  - fuzz: {count: 3, seed: 2, max-growth: 100, donors: module.spvasm, only: copy-object}
    kinds: [copy-object, {kind: replace-constant-with-uniform, weight: 5, options: {uniforms: ""}}]
  - include: performance
    without: [vectorize]
    options: {loop-unroll: {max-trips: 8}}
    pin: true
  - repeat: {max: 4, while: [ccp]}
    passes: [ccp, merge-blocks]
    when: {capability: Shader, stage: [vertex, fragment]}
  - {pass: strip-debug, after: merge-blocks, when: {define: tier=low, quality: 2}}
  - {pass: strip-nonsemantic, before: strip-debug, when: {extension: SPV_KHR_non_semantic_info}}
  - {pass: scalar-replacement, options: {max-elements: 4}}
