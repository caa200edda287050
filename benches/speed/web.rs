//! The practice page under a lab's load, and a review of a large class.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::bench::{Bench, heading, program, row, time, time_to_exit};
use crate::class::write_class;
use crate::workload::{draw, write_exercise};

const CLIENTS: usize = 200;
const ARRIVAL: Duration = Duration::from_secs(10);
const STUDENTS: usize = 2000;

struct Server {
    process: Child,
    link: String,
}

impl Server {
    fn start(bench: &Bench, args: &str) -> Self {
        let (mut process, mut link) = (bench.grader(args).stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut link).unwrap();
        Self { process, link }
    }

    /// A request with a body is posted.
    fn ask(&self, path: &str, kind: &str, body: &str) -> String {
        let (host, secret) = self.link.trim().trim_start_matches("http://").split_once('/').unwrap();
        let (method, length) = (if body.is_empty() { "GET" } else { "POST" }, body.len());
        let head = format!(
            "{method} /{secret}{path} HTTP/1.1\r\nHost: {host}\r\nContent-Type: {kind}\r\nContent-Length: {length}"
        );
        let (mut stream, mut response) = (TcpStream::connect(host).unwrap(), String::new());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// The time until its own report has come.
    fn upload(&self, number: usize, source: &str, wanted: &str) -> f64 {
        let mark = format!("# by student {number}.");
        let form =
            format!("--B\r\nContent-Disposition: form-data; name=f; filename=a.py\r\n\r\n{source}\n{mark}\r\n--B--");
        time(|| {
            let page = self.ask("", "multipart/form-data; boundary=B", &form);
            assert!(page.contains(&mark) && page.contains(wanted), "{page}");
        })
    }

    fn resident_mb(&self) -> f64 {
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", self.process.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<f64>().unwrap() / 256.0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.process.kill(), self.process.wait());
    }
}

pub fn run(bench: &Bench) {
    practice(bench);
    review(bench);
}

fn practice(bench: &Bench) {
    let server = &Server::start(bench, "serve mariokart --listen 127.0.0.1:0 --secret-file secret");
    let (right, full) = (&program("mariokart/prompt.py"), "10 <small>of 10");
    heading(&["ms to a report", "Median", "95%", "Slowest", "MB afterwards"]);
    for loops in [0, 5, 0, 0, 0, 0, 0, 0, 0, 0] {
        let mut times: Vec<_> = std::thread::scope(|scope| {
            let client = |number: usize| {
                std::thread::sleep(ARRIVAL / CLIENTS as u32);
                if number % (CLIENTS / 5) == 1 && loops > 0 {
                    scope.spawn(move || server.upload(number, "input()\nfor _ in range(10**10): pass", "ran too long"));
                }
                scope.spawn(move || server.upload(number, right, full))
            };
            Vec::from_iter((0..CLIENTS).map(client)).into_iter().map(|client| client.join().unwrap()).collect()
        });
        times.sort_by(f64::total_cmp);
        let figures = [times[CLIENTS / 2], times[CLIENTS * 95 / 100 - 1], times[CLIENTS - 1], server.resident_mb()];
        row(&format!("{CLIENTS} uploads and {loops} loops"), &figures);
    }
}

fn review(bench: &Bench) {
    write_class(bench, STUDENTS);
    write_exercise(bench, "", &draw(20));
    let cases = std::fs::read_to_string(bench.path("exercise/exercise.toml")).unwrap();
    bench.write("exercise/exercise.toml", cases + "\n[[requirement]]\nname = 'style'\npoints = 5\nmanual = true");
    time_to_exit(&mut bench.grader("class class --exercise exercise --out out"), 3);
    let mut server = None;
    let start = time(|| server = Some(Server::start(bench, "review out")));
    let (server, grades) = (server.unwrap(), std::fs::read_to_string(bench.path("out/grades.csv")).unwrap());
    let mut students = grades.lines().skip(1).filter_map(|line| line.split(',').next());
    let [page, decision] = bench.medians(|| {
        let change =
            serde_json::json!({"remove": [], "add": [{"student": students.next(), "case": "style", "score": "4"}]});
        let decide = || assert!(server.ask("change", "application/json", &change.to_string()).contains(" 204 "));
        [time(|| assert!(server.ask("", "text/html", "").contains("to mark by hand"))), time(decide)]
    });
    heading(&["ms", "Start", "The page", "A decision"]);
    row(&format!("`review`, {STUDENTS} students"), &[start, page, decision]);
}
