//! `grader serve`: the practice page.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::browser::{Browser, Server, eventually};
use crate::classroom::{DOUBLING, PDF, RIGHT, SQUARES, doubling, zip};
use crate::support::{Folder, needs};

const FORM: &str = "Content-Type: multipart/form-data; boundary=B\r\n";
const FULL: &str = "2 <small>of 2 points";
/// Ends by itself, should no limit end it.
const LOOPS: &str = "import time\nend = time.time() + 30\nwhile time.time() < end: pass";

fn serving(folder: &Folder, more: &[&str]) -> Server {
    Server::start(folder, &[&["serve", "exercise", "--listen", "127.0.0.1:0"], more].concat())
}

fn form(name: &str, program: &str) -> String {
    format!("--B\r\nContent-Disposition: form-data; name=\"files\"; filename=\"{name}\"\r\n\r\n{program}\r\n--B--\r\n")
}

/// Sends a program, and reads only until the page says this.
fn begun(server: &Server, cookie: &str, program: &str, until: &str) -> TcpStream {
    let (body, path) = (form("main.py", program), server.link.split('/').nth(3).unwrap());
    let mut stream = TcpStream::connect(server.host()).unwrap();
    write!(stream, "POST /{path}/ HTTP/1.1\r\nHost: x\r\n{cookie}{FORM}Content-Length: {}\r\n\r\n{body}", body.len())
        .unwrap();
    let (mut seen, mut buffer) = (String::new(), [0; 4096]);
    while !seen.contains(until) {
        let length = stream.read(&mut buffer).unwrap();
        assert!(length > 0, "{seen}");
        seen += &String::from_utf8_lossy(&buffer[..length]);
    }
    stream
}

#[test]
fn each_upload_gets_the_right_page_on_a_phone_without_scripts() {
    needs!("python3", "javac", "chromium");
    let folder = doubling();
    folder.write("exercise/handout.md", "# Doubling\n\nPrint **twice** the number. No <script>alert(1)</script>.");
    let markup = "input()\nprint('</pre><img src=x><h1>Full marks</h1>')";
    let with_helper = "from tools import twice\nprint(twice(int(input())))";
    let files = [
        ("right.py", RIGHT),
        ("wrong.py", SQUARES),
        ("work.pdf", PDF),
        ("<img src=y>.py", markup),
        ("main.py", with_helper),
    ];
    folder.write_all(".", &files);
    folder.write("tools.py", "twice = lambda n: 2 * n");
    folder.write("work.zip", zip([("work/main.py", RIGHT)]));
    folder.write("large.py", "#".repeat(9 << 20));
    let (server, mut page) = (serving(&folder, &[]), Browser::new(360));
    page.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    page.open(&server.link).shows("Print twice the number. No <script>").fits_but("hr").picture("practice");

    for (name, files, said) in [
        ("right", &["right.py"][..], "2 of 2 points"),
        ("wrong", &["wrong.py"], "The answer is not the expected one."),
        ("zip", &["work.zip"], "2 of 2 points"),
        ("several", &["main.py", "tools.py"], "2 of 2 points"),
        ("pdf", &["work.pdf"], "Your upload has no program, only work.pdf (a PDF)"),
        ("large", &["large.py"], "larger than the limit of 4 MB"),
        ("markup", &["<img src=y>.py"], "</pre><img src=x><h1>Full marks</h1>"),
        ("nothing", &[], "Choose a file, or paste your code."),
    ] {
        page.upload(&folder, files).shows(said).fits_but("hr").picture(&format!("practice-{name}"));
        assert_eq!(
            page.get("[all('img').length, /7654321|hidden case/.test(document.body.textContent)]"),
            json!([0, false])
        );
    }
    let java = "public class Twice { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    page.get(&format!("one('textarea').value = {}; one('select').value = 'java'", json!(java)));
    page.submit().shows("2 of 2 points");
}

#[test]
fn the_secret_guards_everything_and_outlives_a_restart() {
    needs!("python3");
    let folder = doubling();
    let secret = |server: &Server| server.link.split('/').nth(3).unwrap().to_owned();
    let server = serving(&folder, &["pacman"]);
    for path in ["/", "/0123456789abcdef0123456789abcdef/"] {
        let (status, page) = server.request("POST", path, FORM, form("main.py", RIGHT));
        assert!(status == 404 && !page.contains("Test"), "{page}");
    }
    assert!(server.request("GET", "?exercise=pacman", "", "").1.contains("<h1>Pac-Man"));
    assert_eq!(secret(&server), secret(&serving(&folder, &[])));
    assert_ne!(secret(&server), secret(&serving(&folder, &["--secret-file", "other"])));
    let reads = |name: &str| format!("input()\nprint(open({:?}).read())", folder.path().join(name));
    for name in ["state/grader/secret", "exercise/exercise.toml"] {
        let page = server.request("POST", "", FORM, form("main.py", &reads(name))).1;
        assert!(page.contains("refused") && !page.contains(&secret(&server)) && !page.contains("7654321"), "{page}");
    }
}

#[test]
fn it_refuses_to_start_unconfined_or_with_a_broken_reference() {
    needs!("python3");
    doubling().grader(&["serve", "exercise", "--no-sandbox"]).exits(2).says("never runs them unconfined");
    let folder = Folder::with_cases(&format!("reference = 'model.py'\n{DOUBLING}"));
    folder.write("exercise/model.py", SQUARES);
    let arguments = ["serve", "exercise", "--listen", "127.0.0.1:0", "--secret-file", "secret"];
    folder.grader(&arguments).exits(2).says("the reference does not pass");
}

#[test]
fn loops_and_stalled_connections_keep_nobody_waiting() {
    needs!("python3");
    let folder = Folder::with_cases(&format!("limits.cpu_seconds = 25\n{DOUBLING}"));
    let (server, cookie) = (serving(&folder, &["--jobs", "1"]), "Cookie: grader_browser=one\r\n");
    let mut stalled = TcpStream::connect(server.host()).unwrap();
    write!(
        stalled,
        "POST /{}/ HTTP/1.1\r\n{FORM}Content-Length: 99\r\n\r\n--B",
        server.link.split('/').nth(3).unwrap()
    )
    .unwrap();
    let loops = [(); 2].map(|()| begun(&server, cookie, LOOPS, "slow to answer"));
    let again = || server.request("POST", "", &format!("{cookie}{FORM}"), form("main.py", RIGHT));

    assert!(server.request("POST", "", FORM, form("main.py", RIGHT)).1.contains(FULL));
    // Both loops are still going.
    assert_eq!(again().0, 429);
    drop(loops);
    eventually("the student may upload again", || again().1.contains(FULL));
}

#[test]
fn a_slow_program_gets_the_report_that_it_would_get_anyway() {
    needs!("python3");
    let server_folder = doubling();
    let server = serving(&server_folder, &[]);
    begun(&server, "", &format!("import time\ntime.sleep(1)\n{RIGHT}"), FULL);
}

#[test]
fn a_browser_has_a_limit_that_the_rest_of_its_lab_does_not_share() {
    let folder = doubling();
    let server = serving(&folder, &[]);
    assert!(server.request("GET", "", "", "").1.contains("set-cookie: grader_browser="));
    let send =
        |name| server.request("POST", "", &format!("Cookie: grader_browser={name}\r\n{FORM}"), form("a.pdf", PDF)).0;
    assert_eq!([[200; 20].to_vec(), vec![429]].concat(), [(); 21].map(|()| send("one")));
    assert_eq!(send("two"), 200);
}

#[test]
fn nothing_of_a_program_stays_on_the_disk() {
    needs!("gcc", "sh");
    let folder = doubling();
    std::fs::create_dir(folder.path().join("tmp")).unwrap();
    std::fs::set_permissions(folder.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = folder.command();
    command.env("TMPDIR", folder.path().join("tmp")).env("XDG_CACHE_HOME", folder.path().join("cache"));
    let server = Server::of(command.args(["serve", "exercise", "--listen", "127.0.0.1:0", "--secret-file", "secret"]));
    let program = "#include <stdio.h>\nchar mark[] = \"my-own-words\";\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\", 2 * n); }";
    assert!(server.request("POST", "", FORM, form("main.c", program)).1.contains(FULL));
    let files = walkdir::WalkDir::new(folder.path()).into_iter().flatten().filter(|it| it.file_type().is_file());
    let has_it = |file: &walkdir::DirEntry| {
        String::from_utf8_lossy(&std::fs::read(file.path()).unwrap()).contains("my-own-words")
    };
    assert_eq!(Vec::from_iter(files.filter(has_it).map(|it| it.into_path())), Vec::<std::path::PathBuf>::new());
    drop(server);
    eventually("its folder is gone", || std::fs::read_dir(folder.path().join("tmp")).unwrap().count() == 0);
}
