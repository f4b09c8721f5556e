//! Cloth studies whose meshes may come from files.
