version: 1
name: everything
target-env: vulkan1.1
plugins: [ccp]
verify: each
validate: {scalar-block-layout: true}
preserve: [bindings, interface]
float: exact
id-overflow: compact
on-failure: skip
allow-extensions: [SPV_ACME_tiles]
order: auto
passes:
  - include: performance
    without: [if-conversion]
    options: {loop-unroll: {max-trips: 8}}
  - repeat: {max: 4}
    passes: &cleanup [ccp, merge-blocks]
  - {repeat: {}, passes: *cleanup, when: {tier: low}}
  - pass: strip-debug
    after: ssa-rewrite
    when: {stage: fragment}
