// Surfaces. VERTEX picks the stage, and the other defines pick a variant:
//
//   SKINNED           each vertex has influences; without it, all follow the palette's first matrix
//   PAINTED           each vertex has a colour
//   TEXTURED          there is a base-colour texture
//   HAS_HIDDEN_BONES  vertices whose dominant bone is hidden are left out
//   HAS_LIT_BONES     vertices whose dominant bone is lit glow
//   SHADOW            only how near the surface is to the floor, for the shadow's image
//   SEE_THROUGH       only the outline is nearly opaque
//   EDGES             lines, unlit
//
// A palette is a draw's list of matrices, and a joint is an index into it.
// item(list, index) reads one texel of a list. It is defined in list_texture.rs.

#ifdef VERTEX
// An edge moves this share of the way to the eye, so that it is not lost in its own faces.
const float EDGE_PULL_TO_EYE = 0.002;

uniform mat4 clipFromWorld;
// Homogeneous: w is zero in an orthographic view.
uniform vec4 eye;
// Four texels to a palette entry: three rows of its matrix, and whether its bone is hidden and is lit.
uniform sampler2D palettes;
// This draw's first entry.
uniform int paletteStart;
// In world units: how much farther toward the eye edges move.
uniform float lift;
uniform vec4 dimmingPlane;

in vec3 position;
in vec3 normal;

#ifdef SHADOW
// Over the floor.
out float height;
#else
out float dimming;
out vec3 worldNormal;
out vec3 toEye;
#endif
#ifdef SKINNED
// Two influences to a texel, heaviest first: joint, weight, joint, weight.
uniform sampler2D influences;
uniform int texelsPerVertex;
#endif
#ifdef PAINTED
in uvec4 paint;
out vec3 vertexColour;
#endif
#ifdef TEXTURED
in vec2 uv;
out vec2 vertexUv;
#endif
#ifdef HAS_HIDDEN_BONES
out float hidden;
#endif
#ifdef HAS_LIT_BONES
out float highlight;
#endif

// Where a joint's entry starts in `palettes`. Joints are floats because they are read from a texture.
int firstTexelOf(float joint) {
    return 4 * (paletteStart + int(joint));
}

// The joint's matrix, with its rows stored as columns. A point is multiplied from the left.
mat3x4 rowsOf(float joint) {
    int first = firstTexelOf(joint);
    return mat3x4(item(palettes, first), item(palettes, first + 1), item(palettes, first + 2));
}

#ifdef SKINNED
// Two of this vertex's influences: joint, weight, joint, weight.
vec4 influencePair(int texel) {
    return item(influences, gl_VertexID * texelsPerVertex + texel);
}

// The sum of a pair's two matrices, each times its weight.
mat3x4 weightedRows(vec4 pair) {
    return rowsOf(pair.x) * pair.y + rowsOf(pair.z) * pair.w;
}

float dominantJoint() {
    return influencePair(0).x;
}

// This vertex's blended matrix: the weighted sum over all its influences.
mat3x4 skinningRows() {
    vec4 heaviest = influencePair(0);
    mat3x4 rows = weightedRows(heaviest);
#ifdef SHADOW
    // The lighter influences would be lost in the blur.
    return rows / (heaviest.y + heaviest.w);
#endif
    for (int texel = 1; texel < texelsPerVertex; texel++) {
        vec4 pair = influencePair(texel);
        bool isPadding = pair.y == 0.0;
        if (isPadding) {
            break;
        }
        rows += weightedRows(pair);
    }
    return rows;
}
#else
float dominantJoint() {
    return 0.0;
}

mat3x4 skinningRows() {
    return rowsOf(0.0);
}
#endif

// This vertex's unit normal in the world. The matrix of cofactors is right under any scale, and needs no inverse.
vec3 transformNormal(mat3x4 rows) {
    vec3 x = rows[0].xyz;
    vec3 y = rows[1].xyz;
    vec3 z = rows[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    // The small term keeps a zero normal from becoming NaN.
    return normalize(normal * cofactors + 1e-18);
}

void main() {
    mat3x4 rows = skinningRows();
    vec3 world = vec4(position, 1.0) * rows;
#ifdef SHADOW
    gl_Position = clipFromWorld * vec4(world, 1.0);
    height = gl_Position.z;
    gl_Position.z = 0.0;
#else
    dimming = dot(dimmingPlane, vec4(world, 1.0));
    vec3 wayToEye = eye.xyz - eye.w * world;
    worldNormal = transformNormal(rows);
    toEye = normalize(wayToEye);
#ifdef EDGES
    world += EDGE_PULL_TO_EYE * wayToEye + toEye * lift;
#endif
    gl_Position = clipFromWorld * vec4(world, 1.0);
#endif

#ifdef PAINTED
    vertexColour = vec3(paint.rgb) / 255.0;
#endif
#ifdef TEXTURED
    // glTF counts v from the top of an image, and three-d stores its rows bottom first.
    vertexUv = vec2(uv.x, 1.0 - uv.y);
#endif
#ifdef HAS_HIDDEN_BONES
    hidden = item(palettes, firstTexelOf(dominantJoint()) + 3).x;
#endif
#ifdef HAS_LIT_BONES
    highlight = item(palettes, firstTexelOf(dominantJoint()) + 3).y;
#endif
}

#elif defined(SHADOW)
// How fast the contact's and the body's shadows fade, for each unit of height. The shadow's image is two units wide.
const vec2 FADE_RATES = vec2(45.0, 1.0);

in float height;
out vec4 fragment;
#ifdef HAS_HIDDEN_BONES
in float hidden;
#endif

void main() {
#ifdef HAS_HIDDEN_BONES
    if (hidden > 0.5) {
        discard;
    }
#endif
    // What lies far under the floor fades too.
    fragment = vec4(exp(-FADE_RATES * abs(height)), 0.0, 1.0);
}

#else
// The strengths of a studio's lights. All are white, so that colours can be read against a legend.
const float AMBIENT_LIGHT = 0.14;
const float SKY_LIGHT = 0.09;
const float KEY_LIGHT = 0.74;
const float FILL_LIGHT = 0.17;
// The key light is a broad one, which reaches this far past the half of a surface that faces it.
const float KEY_WRAP = 0.12;
// These add white, and so show the form of a dark surface too: the key light's sheen, the back light, and a glow at
// the outline.
const float SHEEN = 0.13;
// In the cosine from the normal that would mirror the key light.
const float SHEEN_WIDTH = 0.05;
const float BACK_LIGHT = 0.3;
const float RIM_LIGHT = 0.05;
// What is under the pointer goes this share of the way to this colour.
const float HIGHLIGHT_SHARE = 0.38;
const vec3 HIGHLIGHT_COLOUR = vec3(0.62, 0.88, 1.0);
// A normal faces away once its cosine to the eye is under this. Smooth normals dip under zero at an outline.
const float FACING_AWAY = -0.2;
// The opacity of a see-through surface where it faces the eye, and what that gains toward its outline.
const float FACING_OPACITY = 0.1;
const float RIM_OPACITY = 0.4;

uniform vec4 colour;
uniform vec4 backdrop;
uniform float mostDimming;
uniform vec3 toKeyLight;
// Halfway between the ways to the key light and to the eye.
uniform vec3 mirrorNormal;
uniform vec3 toFillLight;
uniform vec3 toBackLight;
// How much of the lighting shows, from 0 to 1.
uniform float lightingShare;

in vec3 worldNormal;
in vec3 toEye;
in float dimming;
out vec4 fragment;

#ifdef PAINTED
in vec3 vertexColour;
#endif
#ifdef TEXTURED
uniform sampler2D image;
uniform float alphaCutoff;
in vec2 vertexUv;
#endif
#ifdef HAS_HIDDEN_BONES
in float hidden;
#endif
#ifdef HAS_LIT_BONES
in float highlight;
#endif

// The colour `base` under the lights. A see-through surface also gets its opacity here.
vec4 lit(vec4 base) {
    vec3 unitNormal = normalize(worldNormal);
    float facing = dot(unitNormal, toEye);
    // Back faces and mirrored meshes are lit as if they faced the eye.
    if (facing < FACING_AWAY) {
        unitNormal = -unitNormal;
    }
    // From 0 where the surface faces the eye to 1 at its outline.
    float rim = 1.0 - min(abs(facing), 1.0);

    float keyShare = max(dot(unitNormal, toKeyLight) + KEY_WRAP, 0.0) / (1.0 + KEY_WRAP);
    float fillShare = max(dot(unitNormal, toFillLight), 0.0);
    float light = AMBIENT_LIGHT + SKY_LIGHT * unitNormal.y + KEY_LIGHT * keyShare + FILL_LIGHT * fillShare;
    // Colours are in gamma space, and a square root is near enough to its curve.
    float brightness = mix(1.0, sqrt(light), lightingShare);

    // A parabola is much cheaper than the usual power, on a software renderer.
    float nearMirror = max(1.0 - (1.0 - dot(unitNormal, mirrorNormal)) / SHEEN_WIDTH, 0.0);
    float sheenShare = nearMirror * nearMirror;
    float backShare = max(dot(unitNormal, toBackLight), 0.0) * rim;
    float glow = SHEEN * sheenShare + BACK_LIGHT * backShare + RIM_LIGHT * rim * rim * rim;

    base.rgb = base.rgb * brightness + lightingShare * lightingShare * glow;
#ifdef SEE_THROUGH
    base.a *= FACING_OPACITY + RIM_OPACITY * rim * rim;
#endif
    return base;
}

void main() {
#ifdef HAS_HIDDEN_BONES
    // `hidden` is 0 or 1 at a vertex, so a triangle is cut halfway between hidden and shown corners.
    if (hidden > 0.5) {
        discard;
    }
#endif

    vec4 surface = colour;
#ifdef PAINTED
    surface.rgb *= vertexColour;
#endif
#ifdef TEXTURED
    vec4 texel = texture(image, vertexUv);
    if (texel.a < alphaCutoff) {
        discard;
    }
    surface.rgb *= texel.rgb;
#endif
#ifndef EDGES
    surface = lit(surface);
    surface.rgb = mix(surface.rgb, backdrop.rgb, clamp(dimming, 0.0, mostDimming));
#endif
#ifdef HAS_LIT_BONES
    surface.rgb = mix(surface.rgb, HIGHLIGHT_COLOUR, HIGHLIGHT_SHARE * highlight);
#endif

    // Blending expects premultiplied alpha.
    fragment = vec4(surface.rgb * surface.a, surface.a);
}
#endif
