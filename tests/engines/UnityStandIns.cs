// Just enough of UnityEngine to run RigscopeSole.cs under mono. Members that Unity lacks are marked.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace UnityEngine
{
    [Serializable]
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

        public static Vector3 zero => new Vector3();
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => a + b * -1;
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static float Distance(Vector3 a, Vector3 b) => (float)Math.Sqrt(Dot(a - b, a - b));
    }

    /// <summary>Column-major when indexed by one number, as Unity's is.</summary>
    public unsafe struct Matrix4x4
    {
        fixed float cells[16];

        public float this[int index]
        {
            get { fixed (float* all = cells) return all[index]; }
            set { fixed (float* all = cells) all[index] = value; }
        }

        public float this[int row, int column]
        {
            get { return this[row + 4 * column]; }
            set { this[row + 4 * column] = value; }
        }

        public static Matrix4x4 identity => Scale(new Vector3(1, 1, 1));

        public static Matrix4x4 Scale(Vector3 by) => new Matrix4x4 { [0] = by.x, [5] = by.y, [10] = by.z, [15] = 1 };

        public static Matrix4x4 Translate(Vector3 by) =>
            new Matrix4x4 { [0] = 1, [5] = 1, [10] = 1, [12] = by.x, [13] = by.y, [14] = by.z, [15] = 1 };

        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b)
        {
            var product = new Matrix4x4();
            for (var cell = 0; cell < 16; cell++)
                for (var k = 0; k < 4; k++) product[cell] += a[cell % 4, k] * b[k, cell / 4];
            return product;
        }

        public Vector3 MultiplyVector(Vector3 v) => new Vector3(
            this[0] * v.x + this[4] * v.y + this[8] * v.z,
            this[1] * v.x + this[5] * v.y + this[9] * v.z,
            this[2] * v.x + this[6] * v.y + this[10] * v.z);

        public Vector3 MultiplyPoint3x4(Vector3 v) => MultiplyVector(v) + new Vector3(this[12], this[13], this[14]);

        /// <summary>For affine matrices only.</summary>
        public Matrix4x4 inverse
        {
            get
            {
                var m = this;
                Func<int, int, float> cofactor = (r, c) =>
                    m[(r + 1) % 3, (c + 1) % 3] * m[(r + 2) % 3, (c + 2) % 3] -
                    m[(r + 1) % 3, (c + 2) % 3] * m[(r + 2) % 3, (c + 1) % 3];
                var determinant = Enumerable.Range(0, 3).Sum(c => m[0, c] * cofactor(0, c));
                var linear = identity;
                for (var cell = 0; cell < 9; cell++)
                    linear[cell / 3, cell % 3] = cofactor(cell % 3, cell / 3) / determinant;
                return linear * Translate(m.MultiplyPoint3x4(Vector3.zero) * -1);
            }
        }
    }

    public sealed class Transform
    {
        readonly List<Transform> children = new List<Transform>();

        /// <summary>Unity has no such constructor.</summary>
        public Transform(string name, Transform parent)
        {
            this.name = name;
            this.parent = parent;
            parent?.children.Add(this);
        }

        public string name { get; set; }
        public Transform parent { get; }
        /// <summary>Unity's cannot be set.</summary>
        public Matrix4x4 localToWorldMatrix { get; set; } = Matrix4x4.identity;
        public Matrix4x4 worldToLocalMatrix => localToWorldMatrix.inverse;
        public Vector3 position => localToWorldMatrix.MultiplyPoint3x4(Vector3.zero);

        public T[] GetComponentsInChildren<T>(bool includeInactive) =>
            new[] { this }.Cast<T>()
                .Concat(children.SelectMany(child => child.GetComponentsInChildren<T>(includeInactive)))
                .ToArray();
    }

    public static class Debug
    {
        /// <summary>Unity has no such list.</summary>
        public static readonly List<string> Logged = new List<string>();

        public static void LogWarning(object message) => Logged.Add(message.ToString());
    }

    /// <summary>Like Unity's, it fills only the public fields of serializable types, and skips unknown keys.</summary>
    public static class JsonUtility
    {
        public static T FromJson<T>(string json)
        {
            var tokens = Regex.Matches(json, @"""(\\.|[^""\\])*""|[\[\]{}]|[^\s,:\[\]{}]+").Cast<Match>();
            return (T)Read(new Queue<string>(tokens.Select(token => token.Value)), typeof(T));
        }

        /// <summary>Reads one value, or skips it if <c>type</c> is null.</summary>
        static object Read(Queue<string> tokens, Type type)
        {
            var token = tokens.Dequeue();
            if (token == "{")
            {
                var value = type != null && type.IsSerializable ? Activator.CreateInstance(type) : null;
                while ((token = tokens.Dequeue()) != "}")
                {
                    var field = value?.GetType().GetField(token.Trim('"'));
                    var read = Read(tokens, field?.FieldType);
                    field?.SetValue(value, read);
                }
                return value;
            }
            if (token == "[")
            {
                var items = new System.Collections.ArrayList();
                while (tokens.Peek() != "]") items.Add(Read(tokens, type?.GetElementType()));
                tokens.Dequeue();
                return type == null ? null : items.ToArray(type.GetElementType());
            }
            if (type == typeof(string)) return Regex.Unescape(token.Substring(1, token.Length - 2));
            return type == null ? null : Convert.ChangeType(token, type, CultureInfo.InvariantCulture);
        }
    }
}
