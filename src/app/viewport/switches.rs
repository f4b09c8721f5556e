//! What a person has switched on in the 3D view. It is the same in every view.

use super::camera::Camera;
use crate::app::commands::Command;
use crate::app::navigation::Navigation;

pub(in crate::app) struct Switches {
    pub shows_skeleton: bool,
    /// Whether the skin is see-through, with the skeleton in it.
    pub is_x_ray: bool,
    pub shows_wireframe: bool,
    pub shows_grid: bool,
    pub shows_legend: bool,
    /// Whether the floor, its shadow and the smoothing of edges are left out, for speed.
    pub is_plain: bool,
    /// Whether the camera moves with its anchor.
    pub follows: bool,
    pub navigation: Navigation,
    /// Whether the legend, the labels and the controls over the picture are left out.
    pub is_bare: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            shows_skeleton: false,
            is_x_ray: false,
            shows_wireframe: false,
            shows_grid: true,
            shows_legend: true,
            is_plain: false,
            follows: true,
            navigation: Navigation::default(),
            is_bare: false,
        }
    }
}

impl Switches {
    /// Whether what a command switches is on. `None` for a command that is no switch.
    pub fn is_on(&self, command: Command, camera: Option<&Camera>) -> Option<bool> {
        match command {
            Command::ToggleSkeleton => Some(self.shows_skeleton),
            Command::ToggleXRay => Some(self.is_x_ray),
            Command::ToggleWireframe => Some(self.shows_wireframe),
            Command::ToggleGrid => Some(self.shows_grid),
            Command::ToggleLegend => Some(self.shows_legend),
            Command::ToggleShadowAndSmoothing => Some(!self.is_plain),
            Command::ToggleFollowing => Some(self.follows),
            Command::ToggleOrthographic => Some(camera.is_some_and(Camera::is_orthographic)),
            Command::Navigate(navigation) => Some(self.navigation == navigation),
            _ => None,
        }
    }
}
