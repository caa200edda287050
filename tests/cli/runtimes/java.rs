//! Building, running and explaining Java.

use std::process::Command;

use serde_json::json;

use super::*;
use crate::support::{Run, needs};

#[test]
fn any_file_name_package_and_encoding_works() {
    needs!("javac");
    let program = b"package week3.shop; // caf\xe9\r\nclass Helper { }\r\npublic class TipJar {\r\n\
        public static void main(String[] args) {\r\n\
        System.out.println(new java.util.Scanner(System.in).nextLine().toUpperCase() + \" 21 \xb0C \" + String.join(\"|\", args));\r\n} }";
    let case = json!({"stdin": "zoë\n", "args": ["a b", "", "é"], "stdout": "ZOË 21 °C a b||é\n"});
    files_pass(&[("-hw 2 (é).java", program)], &[case]);
}

#[test]
fn a_folder_is_compiled_as_far_as_the_program_needs() {
    needs!("javac");
    let main = "\u{feff}import util.Words;\npublic class Main { public static void main(String[] args) throws Exception {
        System.out.println(Words.first() + new Till().total() + new String(Main.class.getResourceAsStream(\"data.txt\").readAllBytes()));
    } }";
    let files = [
        ("Main.java", main),
        ("data.txt", "!"),
        ("till-1.java", "public class Till { int total() { return 3; } }"),
        ("util/Words.java", "package util; public class Words { public static String first() { return \"a\"; } }"),
        ("Notes.java", "class Notes { this is not Java }"),
    ];
    files_pass(&files.map(|(name, text)| (name, text.as_bytes())), &[json!({"stdout": "a3!\n"})]);
}

#[test]
fn threads_files_hooks_and_status_work_and_nothing_is_carried_over() {
    needs!("javac");
    let program = r#"import java.io.*; import java.nio.file.*; import java.util.*; import java.util.stream.*;
        class Main {
            static int runs;
            static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
            public static void main(String[] args) throws Exception {
                String mode = new BufferedReader(new InputStreamReader(System.in)).readLine();
                System.out.printf("%d %s %b %.1f%n", ++runs, System.getProperty("mark"), new File("note").exists(), 1.5);
                System.setProperty("mark", "set");
                Locale.setDefault(Locale.GERMANY);
                Files.writeString(Path.of("note").toAbsolutePath(), "kept");
                if (mode.equals("files")) {
                    System.out.println(File.createTempFile("abc", null).length() + Files.readString(Path.of("note")) + System.getenv("WORD"));
                } else if (mode.equals("threads")) {
                    Thread main = Thread.currentThread();
                    System.out.println(IntStream.range(0, 1000).parallel().sum() + main.getName());
                    new Thread(() -> { try { main.join(); } catch (InterruptedException e) { } System.out.println("last"); }).start();
                } else if (mode.equals("garbage")) {
                    long size = 0;
                    for (int i = 0; i < 300; i++) size += new int[250_000].length;
                    System.gc();
                    System.out.println(size + depth(20_000));
                } else if (mode.equals("child")) {
                    System.out.println(new ProcessBuilder("echo", "hi").inheritIO().start().waitFor());
                } else {
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                    System.exit(3);
                }
            }
        }"#;
    let case = |mode: &str, rest: &str| json!({"stdin": [mode], "stdout": format!("1 null false 1.5\n{rest}\n")});
    let mut cases = [
        case("files", "0keptset"),
        case("threads", "499500main\nlast"),
        case("garbage", "75020000"),
        case("child", "hi\n0"),
        case("exit", "hook"),
    ];
    cases[0]["env"] = json!({"WORD": "set"});
    cases[4]["exit_status"] = 3.into();
    passes("Main.java", program, &cases);
}

#[test]
fn unsteered_generators_differ_between_runs() {
    needs!("javac");
    let program = r#"import java.util.*; class Main { public static void main(String[] args) {
        List<Character> letters = new ArrayList<>();
        for (char letter = 'a'; letter <= 'z'; letter++) letters.add(letter);
        Collections.shuffle(letters);
        for (Object value : List.of(letters, Math.random(), new Random().nextLong(), new SplittableRandom().nextLong(), UUID.randomUUID(),
                java.util.concurrent.ThreadLocalRandom.current().nextLong())) System.out.println(value);
    } }"#;
    assert_differs_between_runs("Main.java", program, 6);
}

#[test]
fn crashes_are_explained_at_the_students_own_line() {
    needs!("javac");
    let program = r#"import java.util.*;
        public class Shop {
            static int down(int n) { return down(n + 1) + 1; }
            static class Broken { static int value = Integer.parseInt("x"); }
            public static void main(String[] args) {
                Scanner in = new Scanner(System.in);
                String mode = in.nextLine();
                if (mode.equals("index")) mode.charAt(9);
                if (mode.equals("stack")) down(0);
                if (mode.equals("static")) System.out.println(Broken.value);
                if (mode.equals("links")) while (links.size() < 5_000_000) links.add(0);
                if (mode.equals("memory")) for (List<long[]> kept = new ArrayList<>(); kept.size() < 200;) kept.add(new long[1 << 17]);
                in.nextLine();
            }
            static List<Integer> links = new LinkedList<>();
        }"#;
    let case = |mode| json!({"stdin": [mode], "stdout": "x\n", "limits": {"memory_mb": 128}});
    let found = findings("hw2.java", program, &["index", "stack", "static", "memory", "more", "links"].map(case));
    assert_explained(&found[0], "StringIndexOutOfBoundsException", Some(8), "past the end");
    assert_eq!(found[0]["diagnosis"]["place"]["file"], "hw2.java");
    assert_explained(&found[1], "StackOverflowError", Some(3), "keeps calling itself");
    assert_explained(&found[2], "NumberFormatException", Some(4), "not a number");
    assert_explained(&found[3], "OutOfMemoryError", Some(12), "more memory");
    assert_eq!(found[4]["diagnosis"]["out_of_input"], true);
    assert!(found[5].to_string().contains("memory"), "{:#}", found[5]);
}

#[test]
fn a_program_that_cannot_start_is_explained() {
    needs!("javac");
    let finding = |program| findings("my work.java", program, &[json!({"stdout": "x\n"})]).remove(0);
    let unknown = finding("public class A {\n  Scanner in;\n}");
    assert_explained(&unknown, "cannot find symbol: class Scanner", Some(2), "import");
    assert_eq!(unknown["diagnosis"]["place"]["file"], "my work.java");
    assert_explained(&finding("class A {\n String s = “x”;\n}"), "illegal character", Some(2), "curly quotes");
    assert_explained(
        &finding("class A { static void Main(String[] a) { } }"),
        "Main method",
        None,
        "public static void",
    );
}

#[test]
fn recursion_that_fits_by_hand_fits_under_a_small_memory_limit() {
    needs!("javac");
    let program = "class Main { static int reached;
        static int depth(int n) { reached++; return n == 0 ? 0 : 1 + depth(n - 1); }
        public static void main(String[] args) {
            if (args.length > 0) System.out.println(depth(Integer.parseInt(args[0])));
            else try { depth(-1); } catch (StackOverflowError full) { System.out.print(reached); } } }";
    // Without the JIT, the depth is the same each time.
    let by_hand = Run::of(Command::new("java").arg("-Xint").arg(Folder::new().write("Main.java", program))).stdout;
    let depth: u64 = by_hand.parse().unwrap();
    let cases = [
        json!({"args": [by_hand], "stdout": by_hand}),
        json!({"args": [by_hand], "stdout": by_hand, "steer": true}),
        json!({"call": {"function": "depth", "args": [depth]}, "returns": depth}),
    ];
    let report = report(&exercise("limits = { memory_mb = 128 }", &cases), &[("Main.java", program.as_bytes())]);
    assert_eq!(report["status"], "pass", "{report:#}");
}

const METHODS: &str = r#"import java.util.*;
    public class Sums {
        static final java.io.PrintStream OUT = System.out;
        static { System.out.println("loading"); }
        enum Suit { HEARTS }
        private static int add(int a, int b) { return a + b; }
        static String add(double a, double b) { return "fractions"; }
        static long[] doubled(long[] all) { return Arrays.stream(all).map(x -> 2 * x).toArray(); }
        static Map<String, Double> first(List<List<Double>> rows, char key) { return Map.of("" + key, rows.get(0).get(0)); }
        static int count(String... words) { return words.length; }
        static String echo(String text, Suit suit, boolean flag) { return text + suit + flag; }
        static void greet(String name) { OUT.print("Hi " + name); }
        static int broken(int n) { return 1 / n; }
        int member(int n) { return n; }
        public static void main(String[] args) { System.out.println(new Scanner(System.in).nextLine()); }
    }
    class Other { static boolean elsewhere() { return true; } }"#;

#[test]
fn static_methods_are_called_with_converted_arguments() {
    needs!("javac");
    let call = |function, args, returns| json!({"call": {"function": function, "args": args}, "returns": returns, "stdout": ""});
    let cases = [
        call("add", json!([2, 3]), json!(5)),
        call("add", json!([2.5, 3]), json!("fractions")),
        call("doubled", json!([[1, 4_000_000_000_i64]]), json!([2, 8_000_000_000_i64])),
        call("first", json!([[[1, 2.5]], "k"]), json!({"k": 1.0})),
        call("count", json!(["a", "b", "c"]), json!(3)),
        call("echo", json!(["é\"\\\n\u{1}😀", "HEARTS", true]), json!("é\"\\\n\u{1}😀HEARTStrue")),
        call("elsewhere", json!([]), json!(true)),
        json!({"call": {"function": "greet", "args": ["Ada"]}, "stdout": "Hi Ada"}),
    ];
    passes("Sums.java", METHODS, &cases);
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    needs!("javac");
    let call = |function, args| json!({"call": {"function": function, "args": args}, "returns": 1});
    let cases = [
        call("Count", json!([])),
        call("doubled", json!(["x"])),
        call("member", json!([1])),
        call("broken", json!([0])),
    ];
    let found = findings("Sums.java", METHODS, &cases);
    for (finding, text) in found.iter().zip(["Rename `count`", "doubled(long[])", "not static"]) {
        assert!(finding["message"].as_str().unwrap().contains(text), "{finding:#}");
    }
    assert_explained(&found[3], "ArithmeticException", Some(13), "divided by zero");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_run_is_a_fork_and_the_threads_that_it_inherits_are_confined() {
    needs!("javac");
    let program = r#"class Main {
        static final java.util.concurrent.CountDownLatch DONE = new java.util.concurrent.CountDownLatch(1);
        static String path;
        // Runs on one of the JVM's own threads.
        protected void finalize() {
            try { new java.io.FileReader(path).close(); System.out.println("read"); } catch (Exception e) { System.out.println("refused"); }
            DONE.countDown();
        }
        public static void main(String[] args) throws Exception {
            path = args[0];
            System.out.println(System.getenv("LD_BIND_NOW") == null ? "cold" : "forked");
            new Main();
            System.gc();
            DONE.await(10, java.util.concurrent.TimeUnit.SECONDS);
        }
    }"#;
    let outside =
        tempfile::Builder::new().permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644)).tempfile().unwrap();
    let folder = exercise("", &[json!({"args": [outside.path()], "stdout": "forked\nrefused\n"})]);
    folder.report("Main.java", program).exits(0);
    folder.grader(&["run", "Main.java", "--exercise", "exercise", "--no-sandbox"]).exits(1).says("| read");
    folder.grader(&["run", "Main.java", "--exercise", "exercise", "--cold"]).exits(1).says("| cold");
}
