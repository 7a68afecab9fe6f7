//! Ends the server when the editor's process has ended, even if something else still holds the pipe open.

/// A process that cannot be seen from the start is on another machine or outside this container, so it is not watched.
#[cfg(unix)]
pub(super) fn exit_with(id: u32) {
    use rustix::process::{Pid, test_kill_process};

    const POLL: std::time::Duration = std::time::Duration::from_millis(500);
    let Some(pid) = i32::try_from(id).ok().and_then(Pid::from_raw) else { return };
    let is_alive = move || test_kill_process(pid) != Err(rustix::io::Errno::SRCH);
    if is_alive() {
        tokio::spawn(async move {
            while is_alive() {
                tokio::time::sleep(POLL).await;
            }
            std::process::exit(1)
        });
    }
}

/// Here the server ends when its input does.
#[cfg(not(unix))]
pub(super) fn exit_with(_: u32) {}
