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

    // A ground whose normal has less of "up" in it than this is a wall.
    const float LeastUpwardCosine = 1e-3f;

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
        CheckHeader(json);
        var file = JsonUtility.FromJson<FileData>(json);

        var flip = new Vector3(mirror == Mirror.X ? -1 : 1, 1, mirror == Mirror.Z ? -1 : 1);
        var binder = new Binder
        {
            Root = root,
            WorldFromFile = worldFromFile ?? root.localToWorldMatrix * Matrix4x4.Scale(flip),
            NodeIndex = nodeIndex ?? (_ => -1),
            MmPerUnit = 1000 * (file.source.scale > 0 ? file.source.scale : 1),
            ToleranceMm = toleranceMm,
            Warnings = Warnings,
        };
        Feet = Array.ConvertAll(file.feet, binder.Bind);
    }

    // The header is read on its own, so that a later version is refused whatever its layout.
    static void CheckHeader(string json)
    {
        var header = JsonUtility.FromJson<HeaderData>(json);
        if (header == null || header.format != Format)
            throw new FormatException($"This is not a sole file: its \"format\" is not \"{Format}\".");
        if (header.version != Version)
            throw new FormatException(
                $"This is {Format} version {header.version}, and only version {Version} is known.");
    }

    /// <summary>The foot with this name, or null. Look it up once and keep it.</summary>
    public Foot FootNamed(string name) => Array.Find(Feet, foot => foot.Name == name);

    /// <summary>One bound foot. Its queries read the bones' transforms as they are at the call.</summary>
    public sealed class Foot
    {
        public readonly string Name;

        /// <summary>How many of the foot's points are bound.</summary>
        public readonly int PointCount;

        // Null for a bone that was not found.
        readonly Transform[] bones;
        readonly Matrix4x4[] worldFromBone;

        // Those of every point, one point after another.
        readonly Influence[] influences;

        internal Foot(string name, Transform[] bones, List<Influence> influences)
        {
            Name = name;
            PointCount = influences.FindAll(influence => influence.IsLastOfPoint).Count;
            this.bones = bones;
            this.influences = influences.ToArray();
            worldFromBone = new Matrix4x4[bones.Length];
        }

        /// <summary>The lowest world point along <c>normal</c>. False if the foot has no bound points.</summary>
        public bool TryLowestPoint(Vector3 normal, out Vector3 lowest)
        {
            for (var i = 0; i < bones.Length; i++)
            {
                if (bones[i] != null) worldFromBone[i] = bones[i].localToWorldMatrix;
            }

            lowest = Vector3.zero;
            var lowestHeight = float.PositiveInfinity;
            var sum = Vector3.zero;
            foreach (var influence in influences)
            {
                sum += worldFromBone[influence.Bone].MultiplyPoint3x4(influence.Point) * influence.Weight;
                if (!influence.IsLastOfPoint) continue;

                var height = Vector3.Dot(sum, normal);
                if (height < lowestHeight)
                {
                    lowestHeight = height;
                    lowest = sum;
                }
                sum = Vector3.zero;
            }
            return lowestHeight < float.PositiveInfinity;
        }

        /// <summary>How far to move the foot along the unit vector <c>up</c> for its sole to rest on the plane
        /// through <c>point</c> with the unit <c>normal</c>. False if the foot has no bound points, or the
        /// ground does not face along <c>up</c>.</summary>
        public bool TryHeightCorrection(Vector3 point, Vector3 normal, Vector3 up, out float correction)
        {
            correction = 0;
            var cosine = Vector3.Dot(normal, up);
            var facesUp = cosine > LeastUpwardCosine;

            Vector3 lowest;
            if (!facesUp || !TryLowestPoint(normal, out lowest)) return false;
            correction = Vector3.Dot(point - lowest, normal) / cosine;
            return true;
        }
    }

    /// <summary>One influence of a point, in its transform's own space. A rigid point has one.</summary>
    internal struct Influence
    {
        public int Bone;
        public float Weight;
        public Vector3 Point;
        public bool IsLastOfPoint;
    }

    /// <summary>Finds a file's bones in one character, and collects what goes wrong.</summary>
    sealed class Binder
    {
        public Transform Root;
        public Matrix4x4 WorldFromFile;
        public Func<Transform, int> NodeIndex;
        public float MmPerUnit;
        public float ToleranceMm;
        public List<string> Warnings;

        public Foot Bind(FootData stored)
        {
            var bones = Array.ConvertAll(stored.bones, Find);
            var localFromBone = new Matrix4x4[bones.Length];
            for (var i = 0; i < bones.Length; i++)
            {
                if (bones[i] == null) continue;
                localFromBone[i] = bones[i].worldToLocalMatrix * WorldFromFile * RestMatrix(stored.bones[i]);
            }

            var influences = new List<Influence>();
            foreach (var point in InfluencesByPoint(stored))
            {
                if (!Array.TrueForAll(point, influence => IsFound(bones, influence.bone))) continue;
                for (var i = 0; i < point.Length; i++)
                {
                    influences.Add(new Influence
                    {
                        Bone = point[i].bone,
                        Weight = point[i].weight,
                        Point = localFromBone[point[i].bone].MultiplyPoint3x4(point[i].point),
                        IsLastOfPoint = i == point.Length - 1,
                    });
                }
            }

            var foot = new Foot(stored.name, bones, influences);
            CheckRestPose(stored, foot, bones);
            return foot;
        }

        static bool IsFound(Transform[] bones, int index) => index >= 0 && index < bones.Length && bones[index] != null;

        static Matrix4x4 RestMatrix(BoneData bone)
        {
            var fileFromBone = new Matrix4x4();
            for (var i = 0; i < 16; i++) fileFromBone[i] = bone.restMatrix[i];
            return fileFromBone;
        }

        /// <summary>Each of a foot's points as a list of influences. A rigid point has one.</summary>
        static List<InfluenceData[]> InfluencesByPoint(FootData stored)
        {
            var points = new List<InfluenceData[]>();
            for (var i = 0; i < stored.bones.Length; i++)
            {
                foreach (var point in stored.bones[i].points)
                    points.Add(new[] { new InfluenceData { bone = i, weight = 1, point = point } });
            }
            foreach (var blended in stored.blendedPoints) points.Add(blended.influences);
            return points;
        }

        /// <summary>Going through restMatrix puts the rest pose right whatever the bones do. So a wrong pose,
        /// scale or mirror shows in where the bones are, and missing bones show in the lowest point.</summary>
        void CheckRestPose(FootData stored, Foot foot, Transform[] bones)
        {
            var fileFromWorld = WorldFromFile.inverse;
            // The row of the matrix that gives a point's height in the file.
            var fileUp = new Vector3(fileFromWorld[1, 0], fileFromWorld[1, 1], fileFromWorld[1, 2]);
            Vector3 lowest;
            if (!foot.TryLowestPoint(fileUp, out lowest))
            {
                Warn($"Foot \"{foot.Name}\" has no bound points, so restLowest is not met.");
                return;
            }

            var distance = Math.Abs(fileFromWorld.MultiplyPoint3x4(lowest).y - stored.restLowest.y);
            for (var i = 0; i < bones.Length; i++)
            {
                if (bones[i] == null) continue;
                var liveOrigin = fileFromWorld.MultiplyPoint3x4(bones[i].position);
                var storedOrigin = RestMatrix(stored.bones[i]).MultiplyPoint3x4(Vector3.zero);
                distance = Math.Max(distance, Vector3.Distance(liveOrigin, storedOrigin));
            }

            var distanceMm = distance * MmPerUnit;
            var isAtRest = distanceMm <= ToleranceMm;
            if (isAtRest) return;
            Warn($"Foot \"{foot.Name}\" is {distanceMm:F1} mm from its rest pose, so restLowest is not met. " +
                "Bind before animating, and check the mirror, the root object and its scale.");
        }

        /// <summary>The one transform that matches the longest tail of a bone's path, or null with a warning.</summary>
        Transform Find(BoneData bone)
        {
            var segmentsFromEnd = bone.path.Split('/');
            Array.Reverse(segmentsFromEnd);

            var found = new List<Transform>();
            var longest = 1;
            foreach (var candidate in Root.GetComponentsInChildren<Transform>(true))
            {
                var length = MatchedTailLength(candidate, segmentsFromEnd);
                if (length > longest)
                {
                    found.Clear();
                    longest = length;
                }
                if (length == longest) found.Add(candidate);
            }

            var withStoredIndex = found.FindAll(candidate => NodeIndex(candidate) == bone.node);
            if (withStoredIndex.Count > 0) found = withStoredIndex;
            if (found.Count == 1) return found[0];

            var fault = found.Count > 0 ? $"is ambiguous: {found.Count} objects match it" : "matches no object";
            Warn($"\"{bone.path}\" {fault}, so its points are left out.");
            return null;
        }

        /// <summary>How many segments name a transform and its ancestors, up to the root.</summary>
        int MatchedTailLength(Transform transform, string[] segmentsFromEnd)
        {
            var length = 0;
            var ancestor = transform;
            foreach (var segment in segmentsFromEnd)
            {
                if (!IsNamed(ancestor, segment)) break;
                length++;
                if (ancestor == Root) break;
                ancestor = ancestor.parent;
            }
            return length;
        }

        bool IsNamed(Transform transform, string segment)
        {
            var name = segment.Replace("%2F", "/").Replace("%25", "%");
            var node = NodeIndex(transform);
            return transform.name == name || (node >= 0 && segment == "#" + node);
        }

        void Warn(string message)
        {
            if (Warnings.Contains(message)) return;
            Warnings.Add(message);
            Debug.LogWarning("rigscope: " + message);
        }
    }

    // The parts of the file that are used here. JsonUtility fills them in.
#pragma warning disable 649
    [Serializable]
    class HeaderData
    {
        public string format;
        public int version;
    }

    [Serializable]
    class FileData
    {
        public SourceData source = new SourceData();
        public FootData[] feet = { };
    }

    [Serializable]
    class SourceData
    {
        public float scale;
    }

    [Serializable]
    class FootData
    {
        public string name;
        public BoneData[] bones = { };
        public BlendedData[] blendedPoints = { };
        public Vector3 restLowest;
    }

    [Serializable]
    class BoneData
    {
        public string path;
        public int node;
        public float[] restMatrix;
        public Vector3[] points = { };
    }

    [Serializable]
    class BlendedData
    {
        public InfluenceData[] influences = { };
    }

    [Serializable]
    class InfluenceData
    {
        public int bone;
        public float weight;
        public Vector3 point;
    }
#pragma warning restore 649
}
