// Surfaces. VERTEX picks the stage; the other defines pick a variant.

#ifdef VERTEX
uniform mat4 clipFromWorld;
uniform vec3 eye;
// Four texels to a palette entry: three rows, and whether its bone is hidden.
uniform sampler2D palettes;
uniform int paletteStart;
uniform float lift;
in vec3 position;
in vec3 normal;
out vec3 worldNormal;
out vec3 toEye;
#ifdef SKINNED
// Two joints and their weights to a texel, heaviest first.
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
#ifdef HIDES
out float hidden;
#endif

mat3x4 rowsOf(float joint) {
    int first = 4 * (paletteStart + int(joint));
    return mat3x4(item(palettes, first), item(palettes, first + 1), item(palettes, first + 2));
}

void main() {
#ifdef SKINNED
    vec4 pair = item(influences, gl_VertexID * texelsPerVertex);
    float heaviest = pair.x;
    mat3x4 rows = rowsOf(pair.x) * pair.y + rowsOf(pair.z) * pair.w;
    for (int i = 1; i < texelsPerVertex; i++) {
        pair = item(influences, gl_VertexID * texelsPerVertex + i);
        if (pair.y == 0.0) break;
        rows += rowsOf(pair.x) * pair.y + rowsOf(pair.z) * pair.w;
    }
#else
    float heaviest = 0.0;
    mat3x4 rows = rowsOf(0.0);
#endif
    vec3 world = vec4(position, 1.0) * rows;
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    worldNormal = normalize(normal * mat3(cross(y, z), cross(z, x), cross(x, y)) + 1e-18);
    toEye = normalize(eye - world);
#ifdef EDGES
    // Toward the eye, so that an edge is not lost in its own faces.
    world = mix(world, eye, 0.002) + toEye * lift;
#endif
    gl_Position = clipFromWorld * vec4(world, 1.0);
#ifdef PAINTED
    vertexColour = vec3(paint.rgb) / 255.0;
#endif
#ifdef TEXTURED
    vertexUv = vec2(uv.x, 1.0 - uv.y);
#endif
#ifdef HIDES
    hidden = item(palettes, 4 * (paletteStart + int(heaviest)) + 3).x;
#endif
}

#else
uniform vec4 colour;
uniform vec3 toLight;
// How much of the lighting shows, from 0 to 1.
uniform float shading;
in vec3 worldNormal;
in vec3 toEye;
#ifdef PAINTED
in vec3 vertexColour;
#endif
#ifdef TEXTURED
uniform sampler2D image;
uniform float alphaCutoff;
in vec2 vertexUv;
#endif
#ifdef HIDES
in float hidden;
#endif
out vec4 fragment;

void main() {
    vec4 base = colour;
#ifdef HIDES
    if (hidden > 0.5) discard;
#endif
#ifdef PAINTED
    base.rgb *= vertexColour;
#endif
#ifdef TEXTURED
    vec4 texel = texture(image, vertexUv);
    if (texel.a < alphaCutoff) discard;
    base.rgb *= texel.rgb;
#endif
#ifndef EDGES
    vec3 n = normalize(worldNormal);
    float facing = dot(n, toEye);
    // Back faces and mirrored meshes are lit as if they faced the eye.
    n *= facing < -0.2 ? -1.0 : 1.0;
    float rim = 1.0 - min(abs(facing), 1.0);
    float light = 0.13 + 0.09 * n.y + 0.66 * max(dot(n, toLight), 0.0) + 0.2 * (1.0 - rim);
    // Colours are in gamma space, and a square root is near enough to its curve.
    base.rgb = base.rgb * mix(1.0, sqrt(light), shading) + shading * 0.07 * rim * rim * rim;
#ifdef SEE_THROUGH
    base.a *= 0.1 + 0.4 * rim * rim;
#endif
#endif
    fragment = vec4(base.rgb * base.a, base.a);
}
#endif
