// Evaluates a rigscope sole file on a Unity character. MIT OR Apache-2.0.
//
//   sole = new RigscopeSole(soleAsset.text, transform);      // in Awake, while the character is at rest
//   left = sole.FootNamed("left");
//
//   float lift;                                              // in LateUpdate
//   if (left.TryHeightCorrection(hit.point, hit.normal, Vector3.up, out lift)) { ... }
//
// The queries allocate nothing.

using System;
using System.Collections.Generic;
using UnityEngine;

/// <summary>A sole file bound to a character's bones.</summary>
public sealed class RigscopeSole
{
    /// <summary>The axis that the importer negated to make the file left-handed.</summary>
    public enum Mirror
    {
        /// <summary>glTFast, UnityGLTF, and UniVRM for VRM 1.0.</summary>
        X,
        /// <summary>UniVRM for VRM 0.x.</summary>
        Z,
        None,
    }

    const string Format = "rigscope.sole";
    const int Version = 1;

    /// <summary>The feet, in the file's order.</summary>
    public readonly Foot[] Feet;

    /// <summary>What went wrong in binding. Each is also logged.</summary>
    public readonly List<string> Warnings = new List<string>();

    /// <summary>Binds to a character in its rest pose. It may stand anywhere, turned and scaled.</summary>
    /// <param name="json">The sole file's text.</param>
    /// <param name="root">The imported model's top object.</param>
    /// <param name="mirror">The axis that the importer negated.</param>
    /// <param name="worldFromFile">In place of <c>root</c>'s matrix and <c>mirror</c>, where the importer
    /// did more than mirror the file's world space.</param>
    /// <param name="nodeIndex">A transform's node index in the rig's file, or -1. It finds unnamed nodes and
    /// tells namesakes apart.</param>
    /// <param name="toleranceMm">How far the rest pose may be off without a warning.</param>
    /// <exception cref="FormatException">The text is not a sole file of a known version.</exception>
    public RigscopeSole(string json, Transform root, Mirror mirror = Mirror.X, Matrix4x4? worldFromFile = null,
        Func<Transform, int> nodeIndex = null, float toleranceMm = 1f)
    {
        // The header is read on its own, so that a later version is refused whatever its layout.
        var header = JsonUtility.FromJson<HeaderData>(json);
        if (header == null || header.format != Format)
            throw new FormatException($"This is not a sole file: its \"format\" is not \"{Format}\".");
        if (header.version != Version)
            throw new FormatException($"This is {Format} version {header.version}, and only version {Version} is known.");
        var file = JsonUtility.FromJson<FileData>(json);

        var flip = new Vector3(mirror == Mirror.X ? -1 : 1, 1, mirror == Mirror.Z ? -1 : 1);
        var toWorld = worldFromFile ?? root.localToWorldMatrix * Matrix4x4.Scale(flip);
        var millimetres = 1000 * (file.source.scale > 0 ? file.source.scale : 1);
        Feet = Array.ConvertAll(file.feet,
            foot => Bind(foot, root, toWorld, nodeIndex ?? (_ => -1), millimetres, toleranceMm));
    }

    /// <summary>The foot with this name, or null. Look it up once and keep it.</summary>
    public Foot FootNamed(string name) => Array.Find(Feet, foot => foot.Name == name);

    /// <summary>One bound foot. Its queries read the bones' transforms as they are at the call.</summary>
    public sealed class Foot
    {
        public readonly string Name;

        /// <summary>How many of the foot's points are bound.</summary>
        public readonly int PointCount;

        readonly Transform[] bones;
        readonly Matrix4x4[] matrices;
        readonly Term[] terms;

        internal Foot(string name, Transform[] bones, List<Term> terms)
        {
            Name = name;
            PointCount = terms.FindAll(term => term.EndsPoint).Count;
            this.bones = bones;
            this.terms = terms.ToArray();
            matrices = new Matrix4x4[bones.Length];
        }

        /// <summary>The lowest world point along <c>normal</c>. False if the foot has no bound points.</summary>
        public bool TryLowestPoint(Vector3 normal, out Vector3 lowest)
        {
            for (var i = 0; i < bones.Length; i++)
                if (bones[i] != null) matrices[i] = bones[i].localToWorldMatrix;

            lowest = Vector3.zero;
            var best = float.PositiveInfinity;
            var sum = Vector3.zero;
            foreach (var term in terms)
            {
                sum += matrices[term.Bone].MultiplyPoint3x4(term.Point) * term.Weight;
                if (!term.EndsPoint) continue;
                var height = Vector3.Dot(sum, normal);
                if (height < best)
                {
                    best = height;
                    lowest = sum;
                }
                sum = Vector3.zero;
            }
            return best < float.PositiveInfinity;
        }

        /// <summary>How far to move the foot along the unit vector <c>up</c> for its sole to rest on the plane
        /// through <c>point</c> with the unit <c>normal</c>. False if the foot has no bound points, or the
        /// ground does not face along <c>up</c>.</summary>
        public bool TryHeightCorrection(Vector3 point, Vector3 normal, Vector3 up, out float correction)
        {
            correction = 0;
            var rise = Vector3.Dot(normal, up);
            Vector3 lowest;
            if (!(rise > 1e-3f) || !TryLowestPoint(normal, out lowest)) return false;
            correction = Vector3.Dot(point - lowest, normal) / rise;
            return true;
        }
    }

    /// <summary>One influence of a point, in its transform's own space. A rigid point has one.</summary>
    internal struct Term
    {
        public int Bone;
        public float Weight;
        public Vector3 Point;
        public bool EndsPoint;
    }

    Foot Bind(FootData foot, Transform root, Matrix4x4 worldFromFile, Func<Transform, int> nodeIndex,
        float millimetres, float toleranceMm)
    {
        var fileFromWorld = worldFromFile.inverse;
        var bones = new Transform[foot.bones.Length];
        var localFromBone = new Matrix4x4[bones.Length];
        var terms = new List<Term>();
        // Going through restMatrix puts the rest pose right whatever the bones do, so a wrong pose, scale
        // or mirror shows in where the bones are, and missing bones show in the lowest point.
        var restMiss = 0f;
        for (var i = 0; i < bones.Length; i++)
        {
            bones[i] = Find(foot.bones[i], root, nodeIndex);
            if (bones[i] == null) continue;
            var fileFromBone = new Matrix4x4();
            for (var k = 0; k < 16; k++) fileFromBone[k] = foot.bones[i].restMatrix[k];
            localFromBone[i] = bones[i].worldToLocalMatrix * worldFromFile * fileFromBone;
            var origin = fileFromWorld.MultiplyPoint3x4(bones[i].position);
            restMiss = Math.Max(restMiss, Vector3.Distance(origin, fileFromBone.MultiplyPoint3x4(Vector3.zero)));
            foreach (var point in foot.bones[i].points)
                terms.Add(new Term { Bone = i, Weight = 1, Point = localFromBone[i].MultiplyPoint3x4(point), EndsPoint = true });
        }
        foreach (var blended in foot.blendedPoints)
        {
            var all = blended.influences;
            if (Array.Exists(all, one => one.bone < 0 || one.bone >= bones.Length || bones[one.bone] == null)) continue;
            for (var i = 0; i < all.Length; i++)
            {
                var point = localFromBone[all[i].bone].MultiplyPoint3x4(all[i].point);
                terms.Add(new Term { Bone = all[i].bone, Weight = all[i].weight, Point = point, EndsPoint = i == all.Length - 1 });
            }
        }
        var bound = new Foot(foot.name, bones, terms);

        Vector3 lowest;
        if (!bound.TryLowestPoint(new Vector3(fileFromWorld[1, 0], fileFromWorld[1, 1], fileFromWorld[1, 2]), out lowest))
        {
            Warn($"Foot \"{foot.name}\" has no bound points, so restLowest is not met.");
            return bound;
        }
        restMiss = Math.Max(restMiss, Math.Abs(fileFromWorld.MultiplyPoint3x4(lowest).y - foot.restLowest.y));
        if (!(restMiss * millimetres <= toleranceMm))
            Warn($"Foot \"{foot.name}\" is {restMiss * millimetres:F1} mm from its rest pose, so restLowest is not met. " +
                "Bind before animating, and check the mirror, the root object and its scale.");
        return bound;
    }

    /// <summary>The one transform that matches the longest tail of a bone's path, or null with a warning.</summary>
    Transform Find(BoneData bone, Transform root, Func<Transform, int> nodeIndex)
    {
        var segments = bone.path.Split('/');
        Array.Reverse(segments);
        var found = new List<Transform>();
        var longest = 1;
        foreach (var candidate in root.GetComponentsInChildren<Transform>(true))
        {
            var length = 0;
            for (var at = candidate; length < segments.Length && IsNamed(at, segments[length], nodeIndex(at)); at = at.parent)
            {
                length++;
                if (at == root) break;
            }
            if (length > longest)
            {
                found.Clear();
                longest = length;
            }
            if (length == longest) found.Add(candidate);
        }
        var exact = found.FindAll(candidate => nodeIndex(candidate) == bone.node);
        if (exact.Count > 0) found = exact;
        if (found.Count == 1) return found[0];
        var fault = found.Count > 0 ? $"is ambiguous: {found.Count} objects match it" : "matches no object";
        Warn($"\"{bone.path}\" {fault}, so its points are left out.");
        return null;
    }

    static bool IsNamed(Transform transform, string segment, int node) =>
        transform.name == segment.Replace("%2F", "/").Replace("%25", "%") || (node >= 0 && segment == "#" + node);

    void Warn(string message)
    {
        if (Warnings.Contains(message)) return;
        Warnings.Add(message);
        Debug.LogWarning("rigscope: " + message);
    }

    // The parts of the file that are used here. JsonUtility fills them in.
#pragma warning disable 649
    [Serializable] class HeaderData { public string format; public int version; }
    [Serializable] class FileData { public SourceData source = new SourceData(); public FootData[] feet = { }; }
    [Serializable] class SourceData { public float scale; }
    [Serializable] class FootData { public string name; public BoneData[] bones = { }; public BlendedData[] blendedPoints = { }; public Vector3 restLowest; }
    [Serializable] class BoneData { public string path; public int node; public float[] restMatrix; public Vector3[] points = { }; }
    [Serializable] class BlendedData { public InfluenceData[] influences = { }; }
    [Serializable] class InfluenceData { public int bone; public float weight; public Vector3 point; }
#pragma warning restore 649
}
