/* SPIRV-Tools' interface, and what the stand-in's libraries take from each other. */
{
  global:
    spv*;
    extern "C++" {
      spv*;
    };
  local: *;
};
