//! Stored results survive kills, full disks and changed schedules.
