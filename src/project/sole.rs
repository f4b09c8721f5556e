//! Soles as files: baking a rig's, and checking a stored one.
