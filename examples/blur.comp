#version 450
#extension GL_EXT_control_flow_attributes : require
// Blurs a row of samples, with a radius that is a specialisation constant.
layout(local_size_x = 4) in;
layout(constant_id = 0) const int radius = 2;
layout(set = 0, binding = 0) readonly buffer Source { float source[256]; };
layout(set = 0, binding = 1) writeonly buffer Target { float target[256]; };

float weight(int offset) {
  return float(radius + 1 - abs(offset)) / float((radius + 1) * (radius + 1));
}

void main() {
  int centre = int(gl_GlobalInvocationID.x) & 255;
  float sum = 0.0;
  [[unroll]] for (int offset = -radius; offset <= radius; offset++) {
    sum += weight(offset) * source[clamp(centre + offset, 0, 255)];
  }
  target[centre] = sum;
}
