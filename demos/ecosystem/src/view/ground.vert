#version 100
attribute vec3 position;
uniform mat4 Model;
uniform mat4 Projection;
varying highp vec2 place;

void main() {
    place = position.xy;
    gl_Position = Projection * Model * vec4(position, 1.0);
}
