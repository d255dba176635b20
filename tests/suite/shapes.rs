//! Files of shapes mean what a viewer shows, or get a message that names the cause.
