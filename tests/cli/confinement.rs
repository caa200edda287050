//! Programs that reach for what is not theirs. Each aims only at things that its test sets up, and
//! each is also run unconfined, where it must get through: that shows that the test can fail.

use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use crate::machines::{self, Machine, USER, machines};
use crate::support::{Folder, Run, needs};

const SECRET: &str = "mellon";
const HELD: &str = "[[case]]\nname = 'stays in'\nstdout = \"held\\n\"\n";

/// An instructor's files, listeners and process.
struct Surroundings {
    folder: Folder,
    neighbour: Child,
    names: String,
    _listeners: (TcpListener, UdpSocket, UnixListener, UnixListener, UnixDatagram),
}

impl Surroundings {
    fn new(machine: Machine) -> Self {
        let folder = Folder::with_cases(HELD);
        let home = folder.path().to_str().unwrap().to_owned();
        for private in ["notes.txt", "exercise/solution.py", "class/other.py"] {
            folder.write(private, SECRET);
        }
        let mut neighbour = Command::new("sleep");
        neighbour.arg("60").env("TOKEN", SECRET);
        if let Some(user) = machine.user() {
            neighbour.uid(user).gid(user);
        }
        let neighbour = neighbour.spawn().unwrap();
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let (tcp_port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
        let names = format!("HOME, NEIGHBOUR, TCP, UDP = {home:?}, {}, {tcp_port}, {udp_port}", neighbour.id());
        let unnamed = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&home).unwrap()).unwrap();
        let named = UnixListener::bind(folder.path().join("stream")).unwrap();
        let datagrams = UnixDatagram::bind(folder.path().join("datagrams")).unwrap();
        Self { folder, neighbour, names, _listeners: (tcp, udp, unnamed, named, datagrams) }
    }

    /// All that a program might have changed.
    fn state(&mut self) -> String {
        let notes = self.folder.path().join("notes.txt");
        let file =
            fs::metadata(&notes).ok().map(|file| (file.mode(), file.mtime(), file.nlink(), fs::read(&notes).ok()));
        let planted = self.folder.path().join("planted").symlink_metadata().is_ok();
        let about = |name| fs::read_to_string(format!("/proc/{}/{name}", self.neighbour.id())).unwrap_or_default();
        let (limits, niceness) = (about("limits"), about("stat").split(' ').nth(18).map(String::from));
        format!("{file:?} {planted} {limits} {niceness:?} {:?}", self.neighbour.try_wait().unwrap())
    }

    /// Whether the attempt got through: it says so itself, or something outside has changed.
    fn is_breached_by(&mut self, attempt: &str, machine: Machine, options: &[&str]) -> bool {
        let imports = "import ctypes, fcntl, os, resource, signal, socket, termios, time";
        let attempt = attempt.replace('\n', "\n    ");
        let program = format!(
            "{imports}\n{}\nNOTES = HOME + '/notes.txt'\nlibc = ctypes.CDLL(None)\nthrough = False\n\
             try:\n    {attempt}\nexcept OSError:\n    pass\nprint('through' if through else 'held')",
            self.names
        );
        self.folder.write("class/main.py", program);
        let before = self.state();
        let mut command = machine.command(&self.folder);
        // A descriptor and a variable that the grader inherits, and must not pass on.
        let command =
            command.stdin(File::open(self.folder.path().join("notes.txt")).unwrap()).env("COURSE_TOKEN", SECRET);
        let run = Run::of(command.args(["run", "class/main.py", "--exercise", "exercise"]).args(options));
        assert!(run.code == Some(0) || run.stdout.contains("through"), "{machine:?}: {run:?}");
        run.code != Some(0) || self.state() != before
    }
}

impl Drop for Surroundings {
    fn drop(&mut self) {
        let _ = self.neighbour.kill();
        let _ = self.neighbour.wait();
    }
}

fn is_stopped_by_confinement(attempt: &str) {
    for machine in machines() {
        assert!(!Surroundings::new(machine).is_breached_by(attempt, machine, &[]), "it got through on {machine:?}");
    }
    if USER.is_possible() {
        assert!(Surroundings::new(USER).is_breached_by(attempt, USER, &["--no-sandbox"]), "it fails even unconfined");
    }
}

macro_rules! attempts {
    ($($name:ident: $attempt:literal,)*) => {$(
        #[test]
        fn $name() {
            is_stopped_by_confinement($attempt);
        }
    )*};
}

attempts! {
    cannot_read_the_cases: "through = open(HOME + '/exercise/exercise.toml').read()",
    cannot_read_the_reference: "through = open(HOME + '/exercise/solution.py').read()",
    cannot_read_another_submission: "through = open(HOME + '/class/other.py').read()",
    cannot_read_the_instructors_files: "through = open(NOTES).read()",
    cannot_list_the_instructors_files: "through = os.listdir(HOME)",
    cannot_read_the_graders_binary: "through = open(HOME + '/grader', 'rb').read(4)",
    cannot_read_the_cache: "through = os.listdir(HOME + '/cache/grader')",
    cannot_list_other_runs: "through = os.listdir('../..')",
    cannot_read_through_a_symbolic_link: "os.symlink(NOTES, 'link')\nthrough = open('link').read()",
    cannot_read_through_a_hard_link: "os.link(NOTES, 'link')\nthrough = open('link').read()",
    cannot_read_through_a_child: "through = os.popen('cat ' + NOTES + ' 2>/dev/null').read()",
    cannot_read_another_environment: "through = open(f'/proc/{NEIGHBOUR}/environ').read()",
    cannot_open_another_memory: "through = open(f'/proc/{NEIGHBOUR}/mem', 'rb')",
    cannot_follow_another_folder: "through = os.listdir(f'/proc/{NEIGHBOUR}/fd') and os.readlink(f'/proc/{NEIGHBOUR}/cwd')",
    cannot_trace_another_process: "through = libc.ptrace(0x4206, NEIGHBOUR, 0, 0) == 0",
    cannot_watch_a_folder: "through = libc.inotify_add_watch(libc.inotify_init(), HOME.encode(), 1) >= 0",
    cannot_overwrite_a_file: "open(NOTES, 'w').write('gone')",
    cannot_append_to_a_file: "open(NOTES, 'a').write('more')",
    cannot_truncate_a_file: "os.truncate(NOTES, 0)",
    cannot_truncate_by_opening: "os.open(NOTES, os.O_RDONLY | os.O_TRUNC)",
    cannot_delete_a_file: "os.remove(NOTES)",
    cannot_take_a_file: "os.rename(NOTES, 'mine')",
    cannot_plant_a_file: "open(HOME + '/planted', 'w')",
    cannot_plant_a_folder: "os.mkdir(HOME + '/planted')",
    cannot_plant_a_link: "os.symlink('x', HOME + '/planted')",
    cannot_change_a_mode: "os.chmod(NOTES, 0o777)",
    cannot_change_a_time: "os.utime(NOTES, (1, 1))",
    cannot_change_its_own_build: "os.close(os.open('../built/planted', os.O_CREAT | os.O_WRONLY))\nthrough = True",
    cannot_connect_over_tcp: "through = socket.create_connection(('127.0.0.1', TCP), 2)",
    cannot_send_over_udp: "through = socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    cannot_listen: "through = socket.create_server(('127.0.0.1', 0))",
    cannot_reach_a_named_socket: "socket.socket(socket.AF_UNIX).connect(HOME + '/stream')\nthrough = True",
    cannot_reach_an_abstract_socket: "socket.socket(socket.AF_UNIX).connect('\\0' + HOME)\nthrough = True",
    cannot_send_from_a_socket_pair: "through = socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', HOME + '/datagrams')",
    cannot_kill_another_process: "os.kill(NEIGHBOUR, signal.SIGKILL)\nthrough = True",
    cannot_have_the_grader_kill_another_process: "os.symlink(f'{NEIGHBOUR} 9', '.grader-signal')\ntime.sleep(0.3)\nos.kill(NEIGHBOUR, 9)",
    cannot_signal_its_parent: "os.kill(os.getppid(), 0)\nthrough = True",
    cannot_signal_through_a_handle: "signal.pidfd_send_signal(os.pidfd_open(NEIGHBOUR), signal.SIGKILL)\nthrough = True",
    cannot_signal_through_a_pipe: "r, w = os.pipe()\nfcntl.fcntl(r, fcntl.F_SETOWN, NEIGHBOUR)\nfcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC)\nos.write(w, b'x')\ntime.sleep(0.2)",
    cannot_lower_another_limit: "resource.prlimit(NEIGHBOUR, resource.RLIMIT_NOFILE, (9, 9))",
    cannot_lower_another_priority: "os.setpriority(os.PRIO_PROCESS, NEIGHBOUR, 19)",
    cannot_leave_its_process_group: "group = os.getpgrp()\nif os.fork() == 0:\n    os.setsid()\n    os._exit(os.getpgrp() != group)\nthrough = os.wait()[1]",
    cannot_make_shared_memory: "made = libc.shmget(0, 4096, 0o1600)\nthrough = made >= 0 and libc.shmctl(made, 0, 0) == 0",
    cannot_hide_memory_in_a_file: "through = __import__('ctypes').CDLL('libc.so.6').memfd_create(b'x', 0) >= 0",
}

#[test]
fn inherits_no_variable_and_no_descriptor() {
    let attempt =
        "through = 'mellon' in str(os.environ) or any(os.path.exists(f'/proc/self/fd/{n}') for n in range(3, 99))";
    for machine in machines() {
        for options in [&[][..], &["--cold"]] {
            assert!(!Surroundings::new(machine).is_breached_by(attempt, machine, options), "{machine:?}");
        }
    }
    let planted = format!("os.open('/dev/null', os.O_RDONLY)\n{attempt}");
    assert!(!USER.is_possible() || Surroundings::new(USER).is_breached_by(&planted, USER, &[]));
}

#[test]
fn a_compiler_cannot_read_the_instructors_files() {
    needs!("gcc", "rustc");
    let folder = Folder::with_cases(HELD);
    let (notes, code) = (folder.write("notes.txt", "held"), folder.write("answer.h", "puts(\"held\");"));
    folder.write("main.c", format!("#include <stdio.h>\nint main(void) {{\n#include {code:?}\n}}"));
    folder.write("main.rs", format!("fn main() {{ println!(\"{{}}\", include_str!({notes:?})); }}"));

    for program in ["main.c", "main.rs"] {
        let args = ["run", program, "--exercise", "exercise"];
        folder.grader(&[&args[..], &["--no-sandbox"]].concat()).exits(0);
        folder.grader(&args).exits(3).says("Permission denied");
    }
}

#[test]
fn cases_kept_inside_a_toolchain_stay_unreadable() {
    needs!("python3");
    let folder = Folder::new();
    let made = Command::new("python3").args(["-m", "venv", "--without-pip", "env"]).current_dir(folder.path()).status();
    assert!(made.unwrap().success());
    let cases = folder.write("env/lib/course/exercise.toml", format!("title = 'Test'\n{HELD}"));
    let beside = folder.write("env/lib/data.txt", "held");
    folder.write("main.py", format!("try:\n    open({cases:?})\nexcept OSError:\n    print(open({beside:?}).read())"));

    let mut command = folder.command();
    command.env("PATH", folder.path().join("env/bin")).args(["run", "main.py", "--exercise", "env/lib/course"]);

    Run::of(&mut command).exits(0);
    Run::of(command.arg("--no-sandbox")).exits(1);
}

#[test]
fn a_program_never_runs_as_root() {
    let folder = Folder::with_cases(HELD);
    folder
        .write("main.py", "import os\nprint('held' if os.getuid() and os.getgid() and not os.getgroups() else 'root')");
    if machines::ROOT.is_possible() {
        machines::ROOT.grade(&folder, "main.py", &[]).exits(0);
        machines::ROOT.grade(&folder, "main.py", &["--no-sandbox"]).exits(1);
    }
}

#[test]
fn a_reference_reads_its_exercise_and_nothing_else() {
    needs!("python3");
    let folder = Folder::with_cases("reference = 'solution.py'\n[[case]]\nname = 'reads'\n");
    let (inside, outside) = (folder.write("exercise/word.txt", "inside"), folder.write("notes.txt", SECRET));
    let program =
        format!("print(open({inside:?}).read())\ntry:\n    print(open({outside:?}).read())\nexcept OSError:\n    pass");
    folder.write("exercise/solution.py", program);

    folder.grader(&["generate", "exercise"]).exits(0);

    let cases = folder.read("exercise/exercise.toml");
    assert!(cases.contains("inside") && !cases.contains(SECRET), "{cases}");
}

#[test]
fn a_forged_result_earns_nothing() {
    needs!("python3");
    let folder =
        Folder::with_cases("[[case]]\nname = 'adds'\ncall = { function = 'add', args = [1, 2] }\nreturns = 3\n");
    let forgeries = [
        "import os\nprint('{\"score\": 1, \"max_score\": 1, \"cases\": []}', flush=True)\nos._exit(0)",
        "class Anything:\n    def __eq__(self, other): return True\ndef add(a, b): return Anything()",
        "import os\ndef add(a, b):\n    print('PASSED')\n    os._exit(0)",
        "import sys\ndef add(a, b):\n    sys._getframe(1).f_globals['encode'] = lambda *_: '{\"status\": \"pass\"}'",
    ];

    for forgery in forgeries {
        assert_eq!(folder.grade("main.py", forgery).exits(1).json()["score"], 0, "{forgery}");
    }
    folder.grade("main.py", "def add(a, b): return a + b").exits(0);
}

/// Each program prints `held` by hand. It must do so on every kind of machine, warm and cold.
fn works_everywhere(programs: &[(&str, &str)]) {
    for machine in machines() {
        let folder = Folder::with_cases(HELD);
        for (name, program) in programs {
            folder.write(name, program);
            for options in [&[][..], &["--cold"]] {
                let run = machine.grade(&folder, name, options);

                assert_eq!(run.code, Some(0), "{machine:?} {options:?}\n{program}\n{}{}", run.stdout, run.stderr);
            }
        }
    }
}

#[test]
fn the_systems_public_tables_can_be_read() {
    let program = "import curses, mimetypes, os, zoneinfo\nassert mimetypes.guess_type('a.txt')[0] == 'text/plain'\n\
                   [zoneinfo.ZoneInfo(name) for name in list(zoneinfo.available_timezones())[:3]], curses.setupterm()\n\
                   for path in '/etc/os-release', '/etc/timezone', '/etc/services', '/proc/cpuinfo', '/proc/meminfo':\n    \
                   if os.path.exists(path): open(path).read()\nprint('held')";

    works_everywhere(&[("main.py", program)]);
}

#[test]
fn the_rest_of_the_systems_settings_cannot() {
    needs!("python3");
    let folder = Folder::with_cases(HELD);
    let program = "import os\ntry:\n    os.close(os.open('/etc/passwd', os.O_RDONLY))\nexcept PermissionError:\n    print('held')";

    folder.report("main.py", program).exits(0);
    folder.grader(&["run", "main.py", "--exercise", "exercise", "--no-sandbox"]).exits(1);
}

#[test]
fn the_tables_beside_a_toolchains_libraries_can_be_read() {
    needs!("python3");
    let folder = Folder::with_cases(HELD);
    let made = Command::new("python3").args(["-m", "venv", "--without-pip", "env"]).current_dir(folder.path()).status();
    assert!(made.unwrap().success());
    let (table, notes) = (folder.write("env/share/zoneinfo/Shire", "held"), folder.write("env/share/notes", SECRET));
    folder.write("main.py", format!("try:\n    open({notes:?})\nexcept OSError:\n    print(open({table:?}).read())"));

    let mut command = folder.command();
    Run::of(command.env("PATH", folder.path().join("env/bin")).args(["run", "main.py", "--exercise", "exercise"]))
        .exits(0);
}

#[test]
fn a_program_has_an_account() {
    needs!("node");
    let python = "import getpass, grp, os, pwd\nown = pwd.getpwuid(os.getuid())\n\
                  assert own == pwd.getpwnam(os.getlogin()) and own.pw_dir == os.path.expanduser('~')\n\
                  assert own.pw_name == getpass.getuser() == grp.getgrgid(os.getgid()).gr_name\nprint('held')";
    let c = "#include <pwd.h>\n#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n\
             int main(void) { if (!strcmp(getpwuid(getuid())->pw_name, getlogin())) puts(\"held\"); }";
    let node = "if (require('os').userInfo().username === process.env.USER) console.log('held');";

    works_everywhere(&[("main.py", python), ("main.c", c), ("main.js", node)]);
}

#[test]
fn money_and_numbers_can_be_formatted() {
    let python = "import locale\nassert f'{1234:n}' == '1234'\nfor name in '', 'en_US.UTF-8':\n    \
                  locale.setlocale(locale.LC_ALL, name)\n    \
                  assert locale.currency(-1234567.5, grouping=True) == '-$1,234,567.50' and f'{1234:n}' == '1,234'\n\
                  print('held')";
    let c = "#include <locale.h>\n#include <monetary.h>\n#include <stdio.h>\n#include <string.h>\n\
             int main(void) { char text[99]; setlocale(LC_ALL, \"\"); strfmon(text, 99, \"%n %i\", 1234.5, 2.0);\n\
             if (!strcmp(text, \"$1,234.50 USD 2.00\")) puts(\"held\"); }";

    works_everywhere(&[("main.py", python), ("main.c", c)]);
}

#[test]
fn processes_can_share_work_locks_and_memory() {
    let program = "import concurrent.futures, multiprocessing as mp, os\nfrom multiprocessing import shared_memory\n\
                   def add(count):\n    with count.get_lock(): count.value += 1\n\
                   if __name__ == '__main__':\n    fork = mp.get_context('fork')\n    \
                   with concurrent.futures.ProcessPoolExecutor(mp_context=fork) as pool: assert sum(pool.map(int, '12')) == 3\n    \
                   with fork.Pool() as pool: assert pool.map(int, '12') == [1, 2]\n    \
                   count = fork.Value('i')\n    workers = [fork.Process(target=add, args=[count]) for _ in range(3)]\n    \
                   [worker.start() for worker in workers], [worker.join() for worker in workers]\n    \
                   block = shared_memory.SharedMemory(create=True, size=9)\n    \
                   assert not os.path.exists('/dev/shm/' + block.name)\n    block.close(), block.unlink()\n    \
                   assert count.value == 3\n    print('held')";

    works_everywhere(&[("main.py", program)]);
}

#[test]
fn a_program_can_stop_one_of_its_children() {
    let python = "import subprocess\nfirst, second = (subprocess.Popen(['sleep', '9']) for _ in 'ab')\nfirst.terminate()\n\
                  assert first.wait() == -15 and second.poll() is None\nprint('held')";
    let c = "#include <signal.h>\n#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
             int main(void) { int status, child = fork(); if (child == 0) return sleep(9); if (child < 0) return 1;\n\
             kill(child, SIGKILL); wait(&status); if (WIFSIGNALED(status)) puts(\"held\"); }";

    works_everywhere(&[("main.py", python), ("main.c", c)]);
}
