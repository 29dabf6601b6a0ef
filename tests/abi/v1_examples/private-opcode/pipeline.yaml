# Optimises modules that use SPV_ACME_colour. Give the plugin's folder with --plugin-path.
version: 1
name: private-opcode
plugins: [private-opcode]
checks: [acme-types]
passes:
  - include: performance
