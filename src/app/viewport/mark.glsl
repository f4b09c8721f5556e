// Lines and points of a fixed width on screen, four vertices to each.

#ifdef VERTEX
uniform mat4 clipFromWorld;
uniform vec3 eye;
uniform vec2 halfViewport;
// Three texels to a mark: one end and the radius in pixels, the other and the shape, the colour.
uniform sampler2D marks;
uniform int firstMark;
// Which end, and which side.
in vec2 corner;
out vec3 placeTimesW;
flat out vec3 lengthRadiusShape;
flat out vec4 markColour;

vec4 project(vec3 point) {
    // Toward the eye, so that a mark is not lost in the surface that it lies on.
    return clipFromWorld * vec4(mix(point, eye, 0.003), 1.0);
}

void main() {
    int first = 3 * (firstMark + gl_VertexID / 4);
    vec4 one = item(marks, first), other = item(marks, first + 1);
    vec4 a = project(one.xyz), b = project(other.xyz);
    float aAhead = a.z + a.w, bAhead = b.z + b.w;
    if (aAhead < 0.0 && bAhead > 0.0) a = mix(a, b, aAhead / (aAhead - bAhead));
    else if (bAhead < 0.0 && aAhead > 0.0) b = mix(b, a, bAhead / (bAhead - aAhead));

    vec2 span = (b.xy / b.w - a.xy / a.w) * halfViewport;
    float spanLength = length(span), reach = one.w + 0.5;
    vec2 along = spanLength > 0.01 ? span / spanLength : vec2(1.0, 0.0);
    vec2 offset = vec2(2.0 * corner.x - 1.0, corner.y) * reach;
    gl_Position = corner.x < 0.5 ? a : b;
    gl_Position.xy += (along * offset.x + vec2(-along.y, along.x) * offset.y) / halfViewport * gl_Position.w;
    // Multiplying by w undoes the perspective correction, which GLSL ES cannot turn off.
    placeTimesW = vec3(offset + vec2(corner.x * spanLength, 0.0), 1.0) * gl_Position.w;
    lengthRadiusShape = vec3(spanLength, one.w, other.w);
    markColour = item(marks, first + 2);
}

#else
in vec3 placeTimesW;
flat in vec3 lengthRadiusShape;
flat in vec4 markColour;
out vec4 fragment;

void main() {
    vec2 place = placeTimesW.xy / placeTimesW.z;
    float span = lengthRadiusShape.x, radius = lengthRadiusShape.y, shape = lengthRadiusShape.z;
    float outside = length(place - vec2(clamp(place.x, 0.0, span), 0.0)) - radius;
    if (shape > 2.5) outside = max(abs(place.y) - radius * (1.0 - place.x / max(span, 1.0)), max(-place.x, place.x - span));
    else if (shape > 1.5) outside = max(outside, abs(abs(place.x) - abs(place.y)) - 0.3 * radius);
    else if (shape > 0.5) outside = max(outside, -outside - 0.3 * radius);
    fragment = markColour * clamp(0.5 - outside, 0.0, 1.0);
}
#endif
