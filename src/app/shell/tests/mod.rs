//! The window, driven through its accessible names with no display. The harness also fails any
//! control that has no name, and any glyph that the fonts lack.

mod app;
mod cloth;
mod history;
mod panels;
mod projects;
mod sections;
mod shell;
mod sole;
mod timeline;
mod viewport;
mod views;
