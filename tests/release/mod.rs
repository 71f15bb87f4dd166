//! What a new user meets: the examples, and every command and spec in the documentation.

#[cfg(unix)]
mod documentation;
mod examples;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod phrases;
