// One square, from -1 to 1 along x and y, over the whole target. VERTEX picks the stage. By default the square shows
// the canvas over the backdrop, and these defines change that:
//
//   FLOOR     the floor and its shadow lie between the two
//   FILTERED  the canvas's edges are smoothed
//   BLUR      it shows the shadow's image, blurred along one axis
//
// The shadow's image has two channels. Red is the contact, which is sharp, and green the body, which is soft.

#ifdef VERTEX
in vec2 corner;
out vec2 inSquare;

void main() {
    inSquare = corner;
    gl_Position = vec4(corner, 0.0, 1.0);
}

#else
uniform sampler2D image;

in vec2 inSquare;
out vec4 fragment;

vec4 colourAt(sampler2D source, vec2 place) {
    return textureLod(source, 0.5 * place + 0.5, 0.0);
}

#ifdef BLUR
const int TAPS_EACH_WAY = 3;
// The width of the contact's and the body's bell curves, in taps.
const vec2 DEVIATIONS = vec2(0.55, 1.5);

// From one tap to the next.
uniform vec2 tapStep;

void main() {
    vec2 sum = vec2(0.0);
    vec2 totalWeight = vec2(0.0);
    for (int tap = -TAPS_EACH_WAY; tap <= TAPS_EACH_WAY; tap++) {
        vec2 deviations = float(tap) / DEVIATIONS;
        vec2 weight = exp(-0.5 * deviations * deviations);
        sum += weight * colourAt(image, inSquare + float(tap) * tapStep).rg;
        totalWeight += weight;
    }
    fragment = vec4(sum / totalWeight, 0.0, 1.0);
}

#else
uniform vec4 backdrop;

#ifdef FLOOR
// How dark the contact and the body can make the floor.
const vec2 SHADOW_STRENGTHS = vec2(0.8, 0.72);

// To a homogeneous place on the floor, whose radius is 1.
uniform mat3 floorFromSquare;
uniform vec4 floorColour;
uniform vec4 shadowColour;
uniform sampler2D shadow;
// The share of the floor's radius that the shadow's image covers.
uniform float shadowReach;

vec3 background() {
    vec3 homogeneous = floorFromSquare * vec3(inSquare, 1.0);
    // Over the horizon the third part is negative, which this sends far off the floor.
    vec2 onFloor = homogeneous.xy / max(homogeneous.z, 1e-6 * length(homogeneous));
    float radius = length(onFloor);
    vec3 unshaded = mix(floorColour.rgb, backdrop.rgb, smoothstep(0.15, 1.0, radius));

    vec2 light = 1.0 - SHADOW_STRENGTHS * colourAt(shadow, onFloor / shadowReach).rg;
    float edgeFade = 1.0 - smoothstep(0.7 * shadowReach, shadowReach, radius);
    return mix(unshaded, shadowColour.rgb, (1.0 - light.x * light.y) * edgeFade);
}
#else
vec3 background() {
    return backdrop.rgb;
}
#endif

#ifdef FILTERED
// A slope this steep, for each pixel, counts fully as an edge.
const float EDGE_SLOPE = 0.1;
// In pixels: how far along an edge its colour is gathered.
const float REACH_ALONG_EDGE = 0.7;

// How light the canvas is at a place, with its cover counted in, so that a dark outline is an edge too.
float levelAt(vec2 place) {
    return dot(colourAt(image, place), vec4(0.2, 0.4, 0.1, 0.3));
}

// The mean of two places either way along the edge that runs through this pixel, or the pixel itself where none does.
vec4 canvasColour() {
    vec2 pixel = 2.0 / vec2(textureSize(image, 0));
    float rising = levelAt(inSquare + pixel * vec2(0.5, 0.5)) - levelAt(inSquare - pixel * vec2(0.5, 0.5));
    float falling = levelAt(inSquare + pixel * vec2(0.5, -0.5)) - levelAt(inSquare - pixel * vec2(0.5, -0.5));
    vec2 slope = 0.5 * vec2(rising + falling, rising - falling);

    vec2 along = REACH_ALONG_EDGE * pixel * vec2(-slope.y, slope.x) / max(length(slope), EDGE_SLOPE);
    return 0.5 * (colourAt(image, inSquare + along) + colourAt(image, inSquare - along));
}
#else
vec4 canvasColour() {
    return colourAt(image, inSquare);
}
#endif

void main() {
    // The canvas has premultiplied alpha.
    vec4 canvas = canvasColour();
    fragment = vec4(canvas.rgb + (1.0 - canvas.a) * background(), 1.0);
}
#endif
#endif
