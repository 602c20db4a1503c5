#version 300 es
// Six animations from one lookup in a packed-circle texture.
precision highp float;

uniform sampler2D circles;
uniform float time;
uniform int mode;
out vec4 color;

const float TURN = 6.2831853;

// Each mode gets `p`, the place in the circle (-1 to 1, y down); `r`, the distance from its centre (0 to 1);
// and `id`, its random number (0 to 1).

float random(float a, float b) {
  vec3 mixed = fract(vec3(a * 255.0 + 3.7, b + 1.3, a * 91.0 + b * 7.0) * 0.1031);
  mixed += dot(mixed, mixed.yzx + 33.33);
  return fract((mixed.x + mixed.y) * mixed.z);
}

// 1 where the value is under the edge, with a soft step.
float below(float value, float edge) {
  return 1.0 - smoothstep(edge - 0.025, edge + 0.025, value);
}

vec3 hue(float turns) {
  return 0.55 + 0.45 * cos(TURN * (turns + vec3(0.0, 0.33, 0.67)));
}

vec2 heading(float turns) {
  return vec2(cos(TURN * turns), sin(TURN * turns));
}

// The angle of a point, in turns.
float bearing(vec2 p) {
  return atan(p.y, p.x + 1e-6) / TURN;
}

float gloss(vec2 p) {
  return 1.0 - smoothstep(0.0, 0.3, length(p - vec2(-0.34, -0.42)));
}

vec3 pulse(vec2 p, float r, float id) {
  float beat = 0.5 + 0.5 * sin(time * (1.2 + 1.6 * random(id, 1.0)) + id * 40.0);
  float size = 0.45 + 0.45 * beat;
  vec3 tint = hue(id * 0.55 + 0.05 * time);
  vec3 ball = tint * (0.55 + 0.6 * beat) * (1.05 - 0.3 * length(p / size + 0.4)) + 0.55 * gloss(p / size);
  return mix(tint * (0.1 + 0.4 * beat * (1.0 - smoothstep(size - 0.1, 1.05, r))), ball, below(r, size));
}

vec3 eye(vec2 p, float r, float id) {
  float clock = time * (0.4 + 0.5 * random(id, 1.0)) + id * 50.0;
  vec2 from = heading(random(id, floor(clock))), to = heading(random(id, floor(clock) + 1.0));
  vec2 q = p - 0.3 * mix(from, to, smoothstep(0.8, 0.95, fract(clock)));
  float d = length(q);
  vec3 iris = hue(0.2 + 0.75 * id) * (0.8 + 0.14 * sin(bearing(q) * TURN * 17.0) + 0.7 * q.y);
  vec3 ball = mix(vec3(1.0, 0.98, 0.95), vec3(0.85, 0.6, 0.6), r * r * r);
  ball = mix(ball, iris * (1.1 - 0.85 * smoothstep(0.34, 0.5, d)), below(d, 0.5));
  ball = mix(ball, vec3(0.02), below(d, 0.23 + 0.03 * sin(clock * 3.0)));
  ball = mix(ball, vec3(1.0), below(length(q + vec2(0.16, 0.18)), 0.1));

  float blink = 1.0 - smoothstep(0.0, 0.045, abs(fract(time * (0.14 + 0.16 * random(id, 2.0)) + id * 9.0) - 0.5));
  float arch = sqrt(max(1.0 - p.x * p.x, 0.0)), open = (0.62 + 0.2 * random(id, 3.0)) * (1.0 - blink);
  float lid = abs(p.y - 0.2 * blink * arch) - open * arch * arch;
  vec3 skin = mix(vec3(0.5, 0.3, 0.62), vec3(0.24, 0.5, 0.5), random(id, 4.0)) * (1.2 - 0.45 * length(p + 0.35));
  skin *= 1.0 - 0.8 * below(lid, 0.05);
  return mix(skin, ball * (1.0 - 0.45 * smoothstep(-0.22, 0.0, lid)), below(lid, -0.02));
}

vec3 wheel(vec2 p, float r, float id) {
  float angle = bearing(p) - time * (0.1 + 0.3 * random(id, 1.0)) * (random(id, 2.0) < 0.5 ? -1.0 : 1.0);
  float spokes = 3.0 + floor(5.0 * random(id, 3.0));
  float off_spoke = abs(fract(angle * spokes + 0.3 * r) - 0.5) * TURN * r / spokes;
  float light = 0.85 - 0.25 * (p.x + p.y);
  vec3 metal = vec3(0.85, 0.88, 0.93) * light, paint = hue(id) * light;
  vec3 tyre = vec3(0.27) * light * (1.0 - 3.0 * abs(r - 0.84));
  tyre *= 1.0 - 0.6 * smoothstep(-0.3, 0.3, sin(angle * TURN * 20.0)) * (1.0 - below(r, 0.89));
  vec3 shade = mix(paint * 0.1, paint * (1.1 - 3.0 * off_spoke), below(off_spoke, 0.1));
  shade = mix(shade, metal, max(below(r, 0.2), 1.0 - below(r, 0.64)));
  return mix(mix(tyre, shade, below(r, 0.73)), vec3(0.1), below(r, 0.07));
}

vec3 heat(float amount) {
  return clamp(vec3(2.2 * amount, 1.9 * amount - 0.65, 2.6 * amount - 2.05), 0.0, 1.0);
}

vec3 lava(vec2 p, float r, float id) {
  float age = fract(time * (0.12 + 0.16 * random(id, 1.0)) + id * 17.0);
  float swirl = sin(p.x * 6.0 + 2.0 * sin(p.y * 5.0 + time) + id * 60.0) * sin(p.y * 7.0 + 2.0 * sin(p.x * 4.0 - time));
  float warmth = 0.24 - 0.13 * r + 0.04 * swirl;
  if (age < 0.8) {
    float grown = age / 0.8, size = 0.92 * sqrt(grown) + 1e-3, edge = r / size;
    float dome = 0.36 + 0.42 * grown - 0.3 * edge * edge + 0.1 * swirl * grown + 0.35 * gloss(p / size);
    return heat(mix(warmth, dome + 0.3 * smoothstep(0.8, 1.0, edge), below(r, size) * smoothstep(0.0, 0.1, grown)));
  }
  float burst = (age - 0.8) / 0.2, slot = bearing(p) * 9.0;
  float flight = (0.25 + 0.7 * sqrt(burst)) * (0.65 + 0.35 * random(id, mod(floor(slot), 9.0)));
  float drop = below(length(p - flight * heading((floor(slot) + 0.5) / 9.0)), 0.15 * (1.0 - burst) - 0.02);
  float ring = below(abs(r - 0.88), 0.08 * (1.0 - burst)) * (1.0 - burst);
  return heat(warmth + 0.75 * max(drop, 0.6 * ring) + 0.7 * pow(1.0 - burst, 6.0));
}

vec3 radar(vec2 p, float r, float id) {
  float beam = time * (0.2 + 0.3 * random(id, 1.0)) + id * 7.0;
  float behind = fract(beam - bearing(p));
  float grid = max(below(abs(fract(r * 3.0 + 0.5) - 0.5) / 3.0, 0.008), below(min(abs(p.x), abs(p.y)), 0.008));
  float glow = 0.08 + 0.25 * grid + 0.75 * exp(-7.0 * behind) * smoothstep(0.0, 0.03, behind * TURN * r);
  for (float blip = 2.0; blip < 5.0; blip++) {
    float angle = random(id, blip);
    vec2 place = heading(angle) * (0.3 + 0.45 * random(id, blip + 9.0));
    glow += 1.6 * exp(-3.0 * fract(beam - angle)) * (1.0 - smoothstep(0.02, 0.11, length(p - place)));
  }
  glow = mix(0.55, glow, below(r, 0.91));
  return mix(vec3(0.15, 1.0, 0.4), vec3(0.1, 0.85, 0.95), random(id, 8.0)) * glow + 0.5 * max(glow - 0.6, 0.0);
}

// A glyph is a random choice of strokes between the points of a 3x3 grid.
float glyph(vec2 p, float seed) {
  float nearest = 1.0;
  for (float line = -1.0; line <= 1.0; line++) {
    for (float side = -0.5; side < 1.0; side++) {
      vec2 across = abs(p - vec2(side, line)), down = abs(p - vec2(line, side));
      float key = 4.0 * line + 2.0 * side + 6.0;
      if (random(seed, key) < 0.55) nearest = min(nearest, length(max(across - vec2(0.5, 0.0), 0.0)));
      if (random(seed, key + 20.0) < 0.42) nearest = min(nearest, length(max(down - vec2(0.0, 0.5), 0.0)));
    }
  }
  return 1.0 - smoothstep(0.15, 0.42, nearest);
}

vec3 glyphs(vec2 p, float r, float id) {
  float across = p.x * 2.4 + 0.5, column = random(id, floor(across) + 4.0);
  float fall = time * (0.8 + 1.2 * column), down = p.y * 2.0 - fall, row = floor(down);
  float trail = fract((row - 2.0 * fall) / 7.0 + column);
  float ink = glyph((fract(vec2(across, down)) - 0.5) * vec2(3.8, 3.1), random(column, mod(row, 64.0)));
  vec3 green = vec3(0.15, 1.0, 0.35);
  vec3 lit = mix(green * (0.2 + trail), vec3(0.85, 1.0, 0.9), smoothstep(0.75, 0.95, trail));
  return lit * ink * (1.0 - smoothstep(0.75, 0.95, r)) + green * (0.05 + 0.3 * pow(r, 8.0));
}

void main() {
  // gl_FragCoord's y runs up, and the texture's down. It repeats, a texel to a pixel.
  vec4 texel = texture(circles, vec2(gl_FragCoord.x, -gl_FragCoord.y) / vec2(textureSize(circles, 0)));
  if (texel.a < 0.004) discard;

  vec2 p = texel.rg * 2.0 - 1.0;
  float r = 1.0 - texel.a, id = texel.b;
  vec3 shade;
  if (mode == 0) shade = pulse(p, r, id);
  else if (mode == 1) shade = eye(p, r, id);
  else if (mode == 2) shade = wheel(p, r, id);
  else if (mode == 3) shade = lava(p, r, id);
  else if (mode == 4) shade = radar(p, r, id);
  else shade = glyphs(p, r, id);
  color = vec4(shade * smoothstep(0.0, 0.05, texel.a), 1.0);
}
