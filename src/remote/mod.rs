//! Files at `https://` addresses, read in parts. Only `fetch` and `init` open a [`Connection`], so
//! no other command can use the network.

mod address;
mod client;
mod connection;
mod download;
mod pace;
mod remote_file;
mod reply;

pub use address::{Secrets, check_address, has_secret, is_address, redact};
pub use client::{Client, OnTransfer, Transferred};
pub use connection::Connection;
pub use remote_file::{RemoteFile, is_index};
pub use reply::RemoteVersion;
