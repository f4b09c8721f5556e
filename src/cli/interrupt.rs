//! Ends the program on Ctrl+C without leaving a draft behind.

use crate::formats::draft::remove_drafts_and;

/// Handles the interrupt and the request to terminate from now on. If the system refuses, they end the program as they
/// would have.
#[cfg(unix)]
pub(super) fn remove_drafts_on_interrupt() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // Dying of the signal itself, and not exiting, tells a shell to stop its loop too.
            remove_drafts_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    });
}

/// Handles Ctrl+C from now on. If the system refuses, it ends the program as it would have.
#[cfg(windows)]
pub(super) fn remove_drafts_on_interrupt() {
    /// `STATUS_CONTROL_C_EXIT`, with which Windows itself ends a program.
    const INTERRUPTED: i32 = 0xC000_013A_u32 as i32;

    let _ = ctrlc::set_handler(|| remove_drafts_and(|| std::process::exit(INTERRUPTED)));
}
