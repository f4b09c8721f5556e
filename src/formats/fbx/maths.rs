//! ufbx's `f64` vectors, rotations and matrices as glam's `f32` ones.

use glam::{DMat4, DQuat, DVec3, DVec4, Mat4, Quat, Vec3};

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

pub(super) fn quaternion(rotation: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).normalize().as_quat()
}

pub(super) fn matrix(matrix: &ufbx::Matrix) -> Mat4 {
    let x_axis = DVec4::new(matrix.m00, matrix.m10, matrix.m20, 0.0);
    let y_axis = DVec4::new(matrix.m01, matrix.m11, matrix.m21, 0.0);
    let z_axis = DVec4::new(matrix.m02, matrix.m12, matrix.m22, 0.0);
    let translation = DVec4::new(matrix.m03, matrix.m13, matrix.m23, 1.0);
    DMat4::from_cols(x_axis, y_axis, z_axis, translation).as_mat4()
}
