//! The sole evaluators that are handed to games, each as its file name and its source.

pub(crate) const EVALUATORS: [(&str, &str); 2] = [
    ("RigscopeSole.cs", include_str!("../../assets/unity/RigscopeSole.cs")),
    ("rigscope-sole.mjs", include_str!("../../assets/three/rigscope-sole.mjs")),
];
