//! What the Rig view shows of a rig's bones and weights.
