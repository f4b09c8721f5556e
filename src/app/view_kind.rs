//! The names of the four views, for whatever must tell them apart.

/// One of the window's tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum ViewKind {
    /// The view that the window opens on.
    #[default]
    Sole,
    Sections,
    Cloth,
    Rig,
}

impl ViewKind {
    /// In the order of the tabs.
    pub const ALL: [Self; 4] = [Self::Sole, Self::Sections, Self::Cloth, Self::Rig];

    /// The view whose tab has this label, ignoring upper and lower case.
    pub fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.label().eq_ignore_ascii_case(label))
    }

    /// The text on the view's tab.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Sole => "Sole",
            Self::Sections => "Sections",
            Self::Cloth => "Cloth",
            Self::Rig => "Rig",
        }
    }
}
