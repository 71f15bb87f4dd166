//! The real thing: nginx, over TLS.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::Duration;

use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray, UInt32Array};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

use super::*;

struct Nginx {
    process: Child,
    port: u16,
    folder: Project,
}

impl Nginx {
    fn serve(site: &Project) -> Self {
        let folder = Project::empty();
        let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test \
                       -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        assert!(
            Command::new("openssl")
                .args(request.split(' '))
                .current_dir(folder.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|it| format!("{it}_temp_path tmp;"))
            .concat();
        folder.write(
            "nginx.conf",
            format!(
                "daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
                 http {{ {temporary} log_format sent $body_bytes_sent; access_log access.log sent;
                   server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; root {}; }} }}",
                site.path("").display()
            ),
        );
        let mut command = Command::new("nginx");
        command.arg("-p").arg(folder.path("")).args(["-c", "nginx.conf", "-e", "error.log"]);
        let mut process = command.stderr(Stdio::null()).spawn().expect("nginx is not on the PATH");
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(process.try_wait().unwrap().is_none(), "{}", folder.read("error.log"));
            std::thread::sleep(Duration::from_millis(10));
        }
        Self { process, port, folder }
    }

    fn study(&self, file: &str) -> Project {
        study(&format!("https://127.0.0.1:{}/{file}", self.port), "", LOCUS)
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

fn parquet() -> Vec<u8> {
    let rows = Vec::from_iter(variants(1));
    let columns: [(&str, ArrayRef); 5] = [
        ("chromosome", Arc::new(UInt32Array::from_iter_values(rows.iter().map(|it| it.0)))),
        ("position", Arc::new(UInt32Array::from_iter_values(rows.iter().map(|it| it.1)))),
        (
            "rsid",
            Arc::new(StringArray::from_iter_values(
                rows.iter().map(|it| format!("rs{}{}", it.0, it.1)),
            )),
        ),
        ("beta", Arc::new(Float64Array::from_iter_values(rows.iter().map(|it| it.2 * 0.05)))),
        ("se", Arc::new(Float64Array::from(vec![0.05; rows.len()]))),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(2_000)).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// Only on Linux does `SSL_CERT_FILE` say which certificates to trust.
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs SSL_CERT_FILE")]
fn a_locus_takes_a_few_requests_and_a_small_part_of_the_file() {
    let site = site();
    let nginx = Nginx::serve(site.write("table.parquet", parquet()));
    for file in ["indexed.gz", "table.parquet"] {
        let (project, earlier) =
            (nginx.study(file), nginx.folder.read("access.log").lines().count());
        let mut command = online(&project, "fetch analysis.yaml");
        messages(command.env("SSL_CERT_FILE", nginx.folder.path("cert.pem")).output().unwrap(), 0);
        assert_eq!(project.results(), local_results(&site, file, LOCUS));
        let sent: Vec<u64> = nginx
            .folder
            .read("access.log")
            .lines()
            .skip(earlier)
            .map(|it| it.parse().unwrap())
            .collect();
        assert!(sent.len() <= 5 && sent.iter().sum::<u64>() < 450_000, "{file}: {sent:?}");
    }
}

#[test]
fn a_certificate_that_the_system_does_not_trust_is_refused() {
    let site = site();
    assert_says(
        &refused_fetch(&Nginx::serve(&site).study("indexed.gz")),
        "the connection is not secure",
    );
}
