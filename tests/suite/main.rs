//! The library and the command line, tested from outside on rigs that are built here.

#![cfg(feature = "tools")]

#[allow(dead_code)]
#[path = "../../assets/generator/glb.rs"]
mod glb;

mod allocations;
mod damage;
mod figure;
mod support;

mod cloth;
mod commands;
mod fbx;
mod feet;
mod gltf;
mod mutations;
mod obj;
mod problems;
mod refusals;
mod sections;
mod soles;
