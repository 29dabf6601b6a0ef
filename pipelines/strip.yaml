# Removes what only debuggers and reflection read, for shipping. The code stays as it is.
version: 1
name: strip
id-overflow: compact
plugins: [dead-code, strip]
passes:
  - strip-nonsemantic
  - strip-debug
  # The constants that only debug information used. An application may set an unused SpecId.
  - {pass: eliminate-dead-const, options: {keep-spec-ids: true}}
  - remove-duplicates
  - compact-ids
