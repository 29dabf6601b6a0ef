{
  global: spvp_*;
  local: *;
};
