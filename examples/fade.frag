#version 450
// Dims a colour once for each layer of fog, and discards what is too dark to see.
layout(location = 0) in vec4 colour;
layout(location = 1) flat in int layers;
layout(location = 0) out vec4 result;

float dimmed(float level, float loss) {
  if (level < 0.01) discard;
  return level * (1.0 - loss);
}

void main() {
  bool foggy = true;
  float loss = foggy ? 0.25 : 0.0;
  float level = 1.0;
  for (int i = 0; i < layers; i++, level = dimmed(level, loss)) {
  }
  result = colour * level;
}
