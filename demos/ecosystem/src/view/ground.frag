#version 100
precision highp float;
varying highp vec2 place;
// A texel a tile: the distances to water and to rock, from -2.2 to 1; how green it is, and how eroded.
uniform sampler2D Texture;
// Random texels, 128 a side, whose last row and column repeat the first.
uniform sampler2D Noise;
uniform vec2 Tiles;
uniform float Seconds;

// Four smooth noises from -0.5 to 0.5.
vec4 noise(vec2 at) {
    vec2 part = fract(at);
    at = mod(floor(at), 127.0) + part * part * (3.0 - 2.0 * part);
    return texture2D(Noise, (at + 0.5) / 128.0) - 0.5;
}

void main() {
    vec2 slanted = mat2(0.8, 0.6, -0.6, 0.8) * place;
    vec4 broad = noise(slanted * 0.7);
    vec4 fine = noise(slanted * 4.3);
    vec4 tile = texture2D(Texture, (place + broad.xy * 0.45) / Tiles);
    float shore = tile.r * 3.2 - 2.35;
    float crag = tile.g * 3.2 - 2.2;

    float green = tile.b + broad.z * 0.08 + fine.x * 0.07;
    vec3 colour = mix(vec3(0.78, 0.69, 0.44), vec3(0.58, 0.68, 0.33), smoothstep(0.1, 0.5, green));
    colour = mix(colour, vec3(0.33, 0.57, 0.29), smoothstep(0.45, 0.95, green));
    colour = mix(colour, vec3(0.66, 0.47, 0.31), smoothstep(0.1, 0.9, tile.a + fine.y * 0.15) * 0.85);
    colour = mix(vec3(0.45, 0.45, 0.42), colour, smoothstep(-0.2, 0.55, crag + fine.z * 0.3));
    colour = mix(vec3(0.87, 0.80, 0.59), colour, smoothstep(0.25, 0.6, shore + fine.z * 0.2));
    colour *= 1.0 + fine.w * 0.05;

    if (shore < 0.3) {
        float swell = sin(Seconds * 1.3 + broad.w * 5.0);
        float depth = swell * 0.05 - shore;
        vec3 water = mix(vec3(0.42, 0.76, 0.74), vec3(0.15, 0.45, 0.62), smoothstep(0.0, 2.4, depth));
        float ripple = noise(place * vec2(0.9, 2.2) + vec2(0.35, 0.2) * Seconds).x
            + noise(place * vec2(1.3, 2.9) - vec2(0.3, -0.1) * Seconds).y;
        water += 0.025 * ripple + 0.16 * smoothstep(0.55, 0.7, ripple);
        water += 0.06 * smoothstep(0.7, 1.0, sin(depth * 6.0 + Seconds * 1.3)) * (1.0 - smoothstep(0.3, 1.5, depth));
        water = mix(vec3(0.93, 0.98, 0.95), water, smoothstep(0.03, 0.16, depth));
        colour *= 0.88 + 0.12 * smoothstep(0.0, 0.3, shore);
        colour = mix(colour, water, smoothstep(-0.03, 0.03, depth));
    }

    float cloud = noise(slanted * 0.06 - vec2(0.035, 0.0) * Seconds).x + broad.w * 0.04;
    gl_FragColor = vec4(colour * (1.0 - vec3(0.14, 0.12, 0.07) * smoothstep(0.08, 0.3, cloud)), 1.0);
}
