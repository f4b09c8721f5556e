// Surfaces. VERTEX picks the stage, and the other defines pick a variant:
//
//   SKINNED           each vertex has influences; without it, all follow the palette's first matrix
//   PAINTED           each vertex has a colour
//   TEXTURED          there is a base-colour texture
//   HAS_HIDDEN_BONES  vertices whose dominant bone is hidden are left out
//   SEE_THROUGH       only the outline is nearly opaque
//   EDGES             lines, unlit
//
// A palette is a draw's list of matrices, and a joint is an index into it.
// item(list, index) reads one texel of a list. It is defined in list_texture.rs.

#ifdef VERTEX
// An edge moves this share of the way to the eye, so that it is not lost in its own faces.
const float EDGE_PULL_TO_EYE = 0.002;

uniform mat4 clipFromWorld;
uniform vec3 eye;
// Four texels to a palette entry: three rows of its matrix, and whether its bone is hidden.
uniform sampler2D palettes;
// This draw's first entry.
uniform int paletteStart;
// In world units: how much farther toward the eye edges move.
uniform float lift;

in vec3 position;
in vec3 normal;
out vec3 worldNormal;
out vec3 toEye;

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
    mat3x4 rows = weightedRows(influencePair(0));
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
    worldNormal = transformNormal(rows);
    toEye = normalize(eye - world);
#ifdef EDGES
    world = mix(world, eye, EDGE_PULL_TO_EYE) + toEye * lift;
#endif
    gl_Position = clipFromWorld * vec4(world, 1.0);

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
}

#else
// The strengths of the lights: from everywhere, from above, from `toLight` and from the eye.
const float AMBIENT_LIGHT = 0.13;
const float SKY_LIGHT = 0.09;
const float KEY_LIGHT = 0.66;
const float EYE_LIGHT = 0.2;
// A glow at the outline, which parts a dark surface from the backdrop.
const float RIM_LIGHT = 0.07;
// A normal faces away once its cosine to the eye is under this. Smooth normals dip under zero at an outline.
const float FACING_AWAY = -0.2;
// The opacity of a see-through surface where it faces the eye, and what that gains toward its outline.
const float FACING_OPACITY = 0.1;
const float RIM_OPACITY = 0.4;

uniform vec4 colour;
uniform vec3 toLight;
// How much of the lighting shows, from 0 to 1.
uniform float lightingShare;

in vec3 worldNormal;
in vec3 toEye;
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

    float keyShare = max(dot(unitNormal, toLight), 0.0);
    float light = AMBIENT_LIGHT + SKY_LIGHT * unitNormal.y + KEY_LIGHT * keyShare + EYE_LIGHT * (1.0 - rim);
    // Colours are in gamma space, and a square root is near enough to its curve.
    float brightness = mix(1.0, sqrt(light), lightingShare);
    float glow = lightingShare * RIM_LIGHT * rim * rim * rim;

    base.rgb = base.rgb * brightness + glow;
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
#endif

    // Blending expects premultiplied alpha.
    fragment = vec4(surface.rgb * surface.a, surface.a);
}
#endif
