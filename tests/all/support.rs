//! What the tests share: a workspace to run the command in, a server, and a closeness check.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::Value;
use tamefit::game::Catalogs;
use tempfile::TempDir;

pub static CATALOGS: LazyLock<Catalogs> = LazyLock::new(Catalogs::bundled);

#[track_caller]
pub fn assert_near(found: impl TryInto<Number>, expected: f64, tolerance: f64) {
    let Ok(Number(found)) = found.try_into() else {
        panic!("there is no number where {expected} is expected")
    };
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_says(text: impl ToString, phrases: &[&str]) {
    let text = text.to_string();
    phrases
        .iter()
        .for_each(|phrase| assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}"));
}

pub struct Number(f64);

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self(value)
    }
}

impl TryFrom<Option<f64>> for Number {
    type Error = ();

    fn try_from(value: Option<f64>) -> Result<Self, ()> {
        value.map(Self).ok_or(())
    }
}

impl TryFrom<&Value> for Number {
    type Error = ();

    fn try_from(value: &Value) -> Result<Self, ()> {
        value.as_f64().try_into()
    }
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of the reference data: in `TAMEFIT_SHARED`, or else in `shared` beside the repository.
pub fn shared(path: &str) -> PathBuf {
    env::var_os("TAMEFIT_SHARED")
        .map_or_else(|| in_repository("../shared"), PathBuf::from)
        .join(path)
}

/// A command line's words, with double quotes grouping them.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('"').enumerate();
    parts
        .flat_map(|(at, part)| {
            if at % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        })
        .collect()
}

pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A workspace with the real measurements.
    pub fn started() -> Self {
        let folder = Self::empty();
        folder.ok("init");
        folder
    }

    /// A workspace with only this table.
    pub fn with_rows(table: &str) -> Self {
        let folder = Self::empty();
        folder.write("measurements/rows.csv", table);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn copy_in(&self, from: PathBuf, name: &str) {
        self.write(name, fs::read(from).unwrap());
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tamefit"));
        command
            .args(words(line))
            .current_dir(self.0.path())
            .env_remove("COLUMNS")
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        let output = self.command(line).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run {
            status: output.status.code().unwrap(),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, 0, "tamefit {line}\n{}", run.err);
        run.out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// The message of a command that must end with status 2.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(
            (run.status, &*run.out),
            (2, ""),
            "tamefit {line}\n{}",
            run.err
        );
        run.err
    }

    pub fn serve(&self, flags: &str) -> Server {
        let mut process = self
            .command(&format!("serve --port 0 {flags}"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let address = BufReader::new(process.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let port = address
            .rsplit(':')
            .next()
            .unwrap()
            .split('/')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        Server {
            process,
            address,
            port,
        }
    }
}

/// A server on this machine, which ends with the test.
pub struct Server {
    pub process: Child,
    pub address: String,
    pub port: u16,
}

impl Server {
    /// Sends a request such as `GET /` to the loopback address, and returns the status and the body.
    pub fn send(&self, request: &str, headers: &[&str], body: &str) -> (u16, String) {
        let own_host = (!headers.iter().any(|header| header.starts_with("Host:")))
            .then(|| format!("Host: 127.0.0.1:{}", self.port));
        let headers: String = headers
            .iter()
            .copied()
            .chain(own_host.as_deref())
            .map(|header| format!("{header}\r\n"))
            .collect();
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let message = format!(
            "{request} HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(message.as_bytes()).unwrap();

        let mut reply = BufReader::new(stream);
        let head: Vec<String> = reply
            .by_ref()
            .lines()
            .map(|line| line.unwrap().to_lowercase())
            .take_while(|line| !line.is_empty())
            .collect();
        let length = head
            .iter()
            .find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok());
        let mut body = String::new();
        reply
            .take(length.unwrap_or(0))
            .read_to_string(&mut body)
            .unwrap();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), body)
    }

    /// Sends a JSON request that must succeed.
    #[track_caller]
    pub fn json(&self, request: &str, body: Option<Value>) -> Value {
        let (status, reply) = self.send(
            request,
            &["Content-Type: application/json"],
            &body.map_or(String::new(), |body| body.to_string()),
        );
        assert_eq!(status, 200, "{request}: {reply}");
        serde_json::from_str(&reply).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
