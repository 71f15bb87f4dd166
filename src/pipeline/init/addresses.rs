//! The files that `init` is given, some of which may be on servers.

use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use crate::diagnostic::Result;
use crate::output::temporary_folder;
use crate::remote::{Client, Connection, Secrets, Transferred, check_address, is_address, redact};
use crate::resource::Resource;

pub struct GivenFiles {
    pub resources: Vec<Resource>,
    /// With the folder that holds the heads. `None` when no file is an address.
    connection: Option<(Arc<Connection>, TempDir)>,
}

impl GivenFiles {
    pub fn open(paths: &[&Path]) -> Result<Self> {
        let address =
            |path: &&Path| path.to_str().filter(|text| is_address(text)).map(str::to_owned);
        let addresses = Vec::from_iter(paths.iter().filter_map(address));
        if addresses.is_empty() {
            return Ok(Self {
                resources: paths.iter().map(|&path| path.into()).collect(),
                connection: None,
            });
        }
        let mut secrets = Secrets::default();
        for typed in &addresses {
            check_address(typed)?;
            secrets.keep(typed);
        }
        let heads = temporary_folder()?;
        let mut client = Client::new(None, None);
        client.reads_only_heads = true;
        let connection = Arc::new(Connection::new(client, secrets, heads.path().to_owned()));
        let here = Resource::online(Path::new(""), None, None, connection.clone());
        let resource = |path: &&Path| {
            address(path).map_or_else(|| here.join(path), |typed| here.join(redact(&typed)))
        };
        Ok(Self {
            resources: paths.iter().map(resource).collect(),
            connection: Some((connection, heads)),
        })
    }

    pub fn confirming<T>(&self, outcome: Result<T>) -> Result<T> {
        match &self.connection {
            Some((connection, _)) => connection.confirming(outcome),
            None => outcome,
        }
    }

    pub fn transferred(&self) -> Transferred {
        self.connection.as_ref().map(|(connection, _)| connection.transferred()).unwrap_or_default()
    }
}
