//! Drives headless Chromium through its debugging pipe, and runs the grader's servers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::machines::is_root;
use crate::support::Folder;

const PATIENCE: Duration = Duration::from_secs(60);

/// Waits for something that happens in another process.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < PATIENCE, "it never came about that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A grader that prints its link first. It is killed when this is dropped.
pub struct Server {
    pub process: Child,
    pub link: String,
}

impl Server {
    pub fn start(folder: &Folder, args: &[&str]) -> Self {
        Self::of(folder.command().args(args).env("XDG_STATE_HOME", folder.path().join("state")))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut link = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut link).unwrap();
        Self { process, link: link.trim().into() }
    }

    pub fn host(&self) -> &str {
        self.link.split('/').nth(2).expect("it printed a link")
    }

    /// The status and the whole response. A `path` that starts with `/` leaves the secret out.
    pub fn request(&self, method: &str, path: &str, headers: &str, body: impl AsRef<[u8]>) -> (u16, String) {
        let (body, secret) = (body.as_ref(), self.link.split('/').nth(3).unwrap());
        let path = if path.starts_with('/') { path.into() } else { format!("/{secret}/{path}") };
        let host = if headers.contains("Host:") { String::new() } else { format!("Host: {}\r\n", self.host()) };
        let head = format!(
            "{method} {path} HTTP/1.1\r\n{host}{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
            body.len()
        );
        let (mut stream, mut response) = (TcpStream::connect(self.host()).unwrap(), Vec::new());
        // A refusal may come before all is sent.
        _ = stream.write_all(&[head.as_bytes(), body].concat());
        _ = stream.read_to_end(&mut response);
        let response = String::from_utf8_lossy(&response).into_owned();
        (response[9..12].parse().unwrap(), response)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    _profile: Folder,
}

impl Browser {
    pub fn new(width: u32) -> Self {
        let (profile, mut command) = (Folder::new(), Command::new("sh"));
        command.args([
            "-c",
            "exec chromium \"$@\" 3<&0 4>&1 </dev/null >/dev/null 2>&1",
            "sh",
            "--remote-debugging-pipe",
        ]);
        command.args([
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-sync",
        ]);
        command.args([
            "--disable-component-update",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]);
        command.args(is_root().then_some("--no-sandbox")).arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, session: None, _profile: profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = Some(
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take(),
        );
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false}),
        );
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut message = json!({"id": 1, "method": method, "params": params});
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        self.process.stdin.as_ref().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            let mut answer: Value =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium has ended")).unwrap();
            if answer["id"] == 1 {
                return answer["result"].take();
            }
        }
    }

    /// The value of an expression, in which `one` and `all` find elements and `texts` gives what they hold.
    pub fn get(&mut self, expression: &str) -> Value {
        let helpers = "const one = (it) => document.querySelector(it), all = (it) => [...document.querySelectorAll(it)], \
                       texts = (it) => all(it).map((one) => one.innerText.trim());";
        let params =
            json!({"expression": format!("{{ {helpers} {expression} }}"), "returnByValue": true, "userGesture": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    #[track_caller]
    pub fn until(&mut self, condition: &str) -> &mut Self {
        eventually(condition, || self.get(&format!("document.readyState === 'complete' && !!({condition})")) == true);
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(&format!("document.body.innerText.includes({})", json!(text)))
    }

    /// Does something that loads a page, and waits for it.
    fn load(&mut self, method: &str, params: Value) -> &mut Self {
        self.get("window.isOld = true");
        self.call(method, params);
        self.until("!window.isOld")
    }

    pub fn open(&mut self, address: &str) -> &mut Self {
        self.load("Page.navigate", json!({ "url": address }))
    }

    pub fn open_file(&mut self, folder: &Folder, name: &str) -> &mut Self {
        self.open(&format!("file://{}", folder.path().join(name).display()))
    }

    pub fn reload(&mut self) -> &mut Self {
        self.load("Page.reload", json!({}))
    }

    pub fn back(&mut self) -> &mut Self {
        self.get("history.back()");
        self
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) -> &mut Self {
        self.until(&format!("one({})", json!(selector)))
            .get(&format!("one({0}).focus(); one({0}).click()", json!(selector)));
        self
    }

    /// Chooses these files of the folder in the page's form, and sends it.
    pub fn upload(&mut self, folder: &Folder, names: &[&str]) -> &mut Self {
        let input = self.call("Runtime.evaluate", json!({"expression": "document.querySelector('[type=file]')"}));
        let files = Vec::from_iter(names.iter().map(|name| folder.path().join(name)));
        self.call("DOM.setFileInputFiles", json!({"objectId": input["result"]["objectId"], "files": files}));
        self.submit()
    }

    pub fn submit(&mut self) -> &mut Self {
        self.load("Runtime.evaluate", json!({"expression": "document.querySelector('form button').click()"}))
    }

    /// Presses each key. A line break stands for Enter, and a tab for Tab.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let (key, text, code) = match key {
                '\n' => ("Enter".into(), "\r".into(), 13),
                '\t' => ("Tab".into(), String::new(), 9),
                _ => (key.to_string(), key.to_string(), 0),
            };
            for kind in ["keyDown", "keyUp"] {
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code}),
                );
            }
        }
        self
    }

    /// Nothing has to be scrolled sideways, or inside the page, but these.
    #[track_caller]
    pub fn fits_but(&mut self, allowed: &str) -> &mut Self {
        let scrolls = "it.scrollWidth > it.clientWidth + 1 && it.clientWidth > 0 && getComputedStyle(it).overflowX !== 'visible' \
                       || it.matches('pre, ol') && it.scrollHeight > it.clientHeight + 1";
        let found = self.get(&format!(
            "all('body *').filter((it) => !it.closest('{allowed}') && ({scrolls})).map((it) => it.tagName)"
        ));
        assert_eq!((found, self.get("document.documentElement.scrollWidth <= innerWidth")), (json!([]), json!(true)));
        self
    }

    /// Keeps a picture of the page in the folder that `SCREENSHOTS` names, if it names one.
    pub fn picture(&mut self, name: &str) -> &mut Self {
        if let Ok(folder) = std::env::var("SCREENSHOTS") {
            let picture =
                BASE64_STANDARD.decode(self.call("Page.captureScreenshot", json!({}))["data"].as_str().unwrap());
            std::fs::write(format!("{folder}/{name}.png"), picture.unwrap()).unwrap();
        }
        self
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends, with its helpers, when its pipe is closed.
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}
