//! Drives Firefox through Marionette, on a loopback port that Firefox chooses. Firefox is offline.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

const PREFERENCES: &str = r#"
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
"#;

pub struct Firefox {
    connection: BufReader<TcpStream>,
    sent: u64,
    _process: Process,
    profile: tempfile::TempDir,
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Firefox {
    pub fn start() -> Self {
        let profile = tempfile::tempdir().unwrap();
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let program = which::which("firefox-esr").or_else(|_| which::which("firefox"));
        let child = Command::new(program.expect("Firefox is not on the PATH"))
            .args(["--headless", "--marionette", "--offline", "--no-remote", "--profile"])
            .arg(profile.path())
            .env("HOME", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let process = Process(child.unwrap());
        let port = (0..2_400).find_map(|_| {
            std::thread::sleep(Duration::from_millis(50));
            let written = std::fs::read_to_string(profile.path().join("MarionetteActivePort"));
            written.ok()?.trim().parse::<u16>().ok()
        });
        let address = (Ipv4Addr::LOCALHOST, port.expect("Firefox did not start"));
        let connection = BufReader::new(TcpStream::connect(address).unwrap());
        let mut firefox = Self { connection, sent: 0, _process: process, profile };
        firefox.receive();
        firefox.call("WebDriver:NewSession", json!({}));
        firefox
    }

    /// A window cannot be as narrow as a phone, so the page is shown in a frame.
    pub fn show(&mut self, file: &Path, [width, height]: [u32; 2]) {
        let address = |path: &Path| url::Url::from_file_path(path).unwrap();
        let holder = self.profile.path().join(format!("holder-{}.html", self.sent));
        let frame =
            format!("<iframe src='{}' width={width} height={height}></iframe>", address(file));
        std::fs::write(&holder, frame).unwrap();
        self.call("WebDriver:Navigate", json!({"url": address(&holder).as_str()}));
        self.call("WebDriver:SwitchToFrame", json!({"id": 0}));
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let script = json!({"script": format!("return ({expression});"), "args": []});
        self.call("WebDriver:ExecuteScript", script)["value"].take()
    }

    /// A message is its length, a colon and JSON. A reply is `[1, id, error, result]`.
    fn call(&mut self, command: &str, parameters: Value) -> Value {
        self.sent += 1;
        let message = json!([0, self.sent, command, parameters]).to_string();
        let framed = format!("{}:{message}", message.len());
        self.connection.get_mut().write_all(framed.as_bytes()).unwrap();
        let mut reply = self.receive();
        assert!(reply[2].is_null(), "{reply}");
        reply[3].take()
    }

    fn receive(&mut self) -> Value {
        let mut length = Vec::new();
        self.connection.read_until(b':', &mut length).unwrap();
        assert_eq!(length.pop(), Some(b':'), "Firefox has stopped");
        let mut message = vec![0; String::from_utf8(length).unwrap().parse().unwrap()];
        self.connection.read_exact(&mut message).unwrap();
        serde_json::from_slice(&message).unwrap()
    }
}
