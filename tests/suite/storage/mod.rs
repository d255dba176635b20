//! Disks that fill, files that are held or are another program's, and memory that runs out.

#[cfg(target_os = "linux")]
mod failing_disk;
#[cfg(unix)]
mod ffmpeg;
#[cfg(unix)]
mod limits;
mod ownership;
