// Lines and points of a fixed width on screen, four vertices to each. VERTEX picks the stage.
//
// A mark is one such line or point. Its own space is in pixels: the origin is its start, and x runs toward its end.
// item(list, index) reads one texel of a list. It is defined in list_texture.rs.

#ifdef VERTEX
// A mark moves this share of the way to the eye, so that it is not lost in the surface that it lies on.
const float PULL_TO_EYE = 0.003;
// In pixels: room round a mark for its soft edge.
const float MARGIN = 0.5;
// In pixels. A shorter mark is a point, and has no direction.
const float LEAST_LENGTH = 0.01;

uniform mat4 clipFromWorld;
// Homogeneous: w is zero in an orthographic view.
uniform vec4 eye;
// In pixels.
uniform vec2 halfViewport;
// Three texels to a mark: its start and its radius in pixels, its end and its shape, and its colour.
uniform sampler2D marks;

// Which end, 0 or 1, and which side, -1 or 1.
in vec2 corner;

// The corner in the mark's space, and 1, all times the clip w. The fragment stage divides by the third.
out vec3 inMarkTimesW;
flat out float markLength;
flat out float markRadius;
flat out int markShape;
flat out vec4 markColour;

// A world point in clip space, pulled a little toward the eye.
vec4 project(vec3 point) {
    return clipFromWorld * vec4(point + PULL_TO_EYE * (eye.xyz - eye.w * point), 1.0);
}

// Shortens a line that crosses the near plane, since an end behind the eye has no place on screen.
void cutAtNearPlane(inout vec4 start, inout vec4 end) {
    // In clip space, z + w is zero on the near plane and positive beyond it.
    float startAhead = start.z + start.w;
    float endAhead = end.z + end.w;
    if (startAhead < 0.0 && endAhead > 0.0) {
        start = mix(start, end, startAhead / (startAhead - endAhead));
    } else if (endAhead < 0.0 && startAhead > 0.0) {
        end = mix(end, start, endAhead / (endAhead - startAhead));
    }
}

void main() {
    int firstTexel = 3 * (gl_VertexID / 4);
    vec4 startAndRadius = item(marks, firstTexel);
    vec4 endAndShape = item(marks, firstTexel + 1);
    markRadius = startAndRadius.w;
    markShape = int(endAndShape.w);
    markColour = item(marks, firstTexel + 2);

    vec4 start = project(startAndRadius.xyz);
    vec4 end = project(endAndShape.xyz);
    cutAtNearPlane(start, end);

    vec2 startToEnd = (end.xy / end.w - start.xy / start.w) * halfViewport;
    markLength = length(startToEnd);
    vec2 along = markLength > LEAST_LENGTH ? startToEnd / markLength : vec2(1.0, 0.0);
    vec2 across = vec2(-along.y, along.x);

    // From this corner's end of the mark to the corner, in the mark's space.
    vec2 offset = vec2(2.0 * corner.x - 1.0, corner.y) * (markRadius + MARGIN);
    gl_Position = corner.x < 0.5 ? start : end;
    gl_Position.xy += (along * offset.x + across * offset.y) / halfViewport * gl_Position.w;

    // Multiplying by w undoes the perspective correction, which GLSL ES cannot turn off.
    vec2 inMark = offset + vec2(corner.x * markLength, 0.0);
    inMarkTimesW = vec3(inMark, 1.0) * gl_Position.w;
}

#else
// The numbers of `Shape` in scene.rs. Any other is round.
const int RING = 1;
const int CROSS = 2;
const int WEDGE = 3;
// The thickness of a ring and of a cross's arms, as a share of the radius.
const float STROKE_SHARE = 0.3;

in vec3 inMarkTimesW;
flat in float markLength;
flat in float markRadius;
flat in int markShape;
flat in vec4 markColour;

out vec4 fragment;

// How many pixels a point of the mark's space lies outside its shape. It is negative inside.
float distanceOutside(vec2 point) {
    if (markShape == WEDGE) {
        float halfWidth = markRadius * (1.0 - point.x / max(markLength, 1.0));
        float pastEnds = max(-point.x, point.x - markLength);
        return max(abs(point.y) - halfWidth, pastEnds);
    }

    vec2 nearestOnLine = vec2(clamp(point.x, 0.0, markLength), 0.0);
    float outsideRound = length(point - nearestOnLine) - markRadius;
    if (markShape == CROSS) {
        float offDiagonals = abs(abs(point.x) - abs(point.y));
        return max(outsideRound, offDiagonals - STROKE_SHARE * markRadius);
    }
    if (markShape == RING) {
        float insideHole = -outsideRound - STROKE_SHARE * markRadius;
        return max(outsideRound, insideHole);
    }
    return outsideRound;
}

void main() {
    vec2 inMark = inMarkTimesW.xy / inMarkTimesW.z;
    // The edge fades over one pixel, for antialiasing.
    float coverage = clamp(0.5 - distanceOutside(inMark), 0.0, 1.0);
    fragment = markColour * coverage;
}
#endif
