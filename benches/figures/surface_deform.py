"""Times Blender's Surface Deform on the meshes in the JSON file named last on the command line."""
import json
import statistics
import sys
import time

import bpy

with open(sys.argv[-1]) as source:
    meshes = json.load(source)


def add_object(name):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(meshes[name]["positions"], [], meshes[name]["triangles"])
    made = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(made)
    return made


def milliseconds(work):
    began = time.perf_counter()
    work()
    bpy.context.view_layer.update()
    return 1000 * (time.perf_counter() - began)


render = add_object("render")
sim = add_object("sim")
modifier = render.modifiers.new("deform", "SURFACE_DEFORM")
modifier.target = sim
bpy.context.view_layer.objects.active = render
bpy.context.view_layer.update()

# The operator binds and unbinds by turns.
toggles = [milliseconds(lambda: bpy.ops.object.surfacedeform_bind(modifier="deform")) for _ in range(5)]
binds = toggles[::2]
assert modifier.is_bound

sim.data.vertices.foreach_set("co", [number for point in meshes["twisted"] for number in point])
updates = [milliseconds(sim.data.update) for _ in range(21)]
print("times", json.dumps({"bind_ms": statistics.median(binds), "update_ms": statistics.median(updates)}))
