//! However a class is stopped, repeated or split, its grades are those of one plain run.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::classroom::{DOUBLING, PDF, RIGHT, SQUARES, doubling};
use crate::support::{Folder, GRADER, Run, needs, repository};

fn class_of(size: usize) -> Folder {
    let folder = doubling();
    for number in 0..size {
        folder.write(format!("class/s{number:02}.py"), [RIGHT, SQUARES, RIGHT, PDF][number % 4]);
    }
    folder
}

fn shard(folder: &Folder, shard: &str, out: &str, options: &[&str]) -> Run {
    folder.grader(&[&["class", "class", "--exercise", "exercise", "--shard", shard, "--out", out], options].concat())
}

#[track_caller]
fn same_outputs(folder: &Folder, one: &str, other: &str) {
    for name in ["grades.csv", "results.json", "index.html", "feedback/s01.html"] {
        assert_eq!(folder.read(&format!("{one}/{name}")), folder.read(&format!("{other}/{name}")), "{name}");
    }
}

#[test]
fn a_second_run_regrades_and_rewrites_only_what_changed() {
    let folder = class_of(3);
    let inode = |name: &str| fs::metadata(folder.path().join("out").join(name)).unwrap().ino();
    folder.class("class", &[]).exits(0).never_says("unchanged");
    let before = ["index.html", "grades.csv", "feedback/s00.html"].map(inode);
    folder.class("class", &[]).says("3 unchanged");
    assert_eq!(["index.html", "grades.csv", "feedback/s00.html"].map(inode), before);

    folder.write("class/s01.py", RIGHT);
    fs::remove_file(folder.path().join("class/s02.py")).unwrap();
    folder.class("class", &[]).says("1 unchanged");
    assert_eq!(folder.scores(), ["s00=4", "s01=4"]);
    assert_eq!(inode("feedback/s00.html"), before[2]);
    assert!(!folder.path().join("out/feedback/s02.html").exists());

    folder.class("class", &["--regrade"]).never_says("unchanged");
    folder.write("exercise/exercise.toml", format!("title = 'Test'\n{}", DOUBLING.replace("10", "25")));
    folder.class("class", &[]).never_says("unchanged");
    assert_eq!(folder.scores(), ["s00=3", "s01=3"]);
    folder.class("class", &["--seed", "99"]).never_says("unchanged");
}

#[test]
fn another_grader_or_toolchain_regrades_everyone() {
    let folder = class_of(2);
    let class = |grader: &std::path::Path, path: &str| {
        let mut command = std::process::Command::new(grader);
        command.current_dir(folder.path()).env("PATH", path).env("XDG_CACHE_HOME", folder.path().join("cache"));
        Run::of(command.args(["class", "class", "--exercise", "exercise", "--out", "out"]))
    };
    let (copy, path) = (folder.path().join("grader"), std::env::var("PATH").unwrap());
    // Copied by another process, so that no thread of this one holds it open for writing when it starts.
    Run::of(std::process::Command::new("cp").arg(GRADER).arg(&copy)).exits(0);
    class(GRADER.as_ref(), &path).exits(0);
    class(&copy, &path).exits(0).never_says("unchanged");
    class(&copy, &path).exits(0).says("2 unchanged");

    Run::of(
        std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip", "--copies"])
            .arg(folder.path().join("env")),
    )
    .exits(0);
    class(&copy, &format!("{}/env/bin:{path}", folder.path().display())).exits(0).never_says("unchanged");
}

#[test]
fn damaged_or_deleted_outputs_are_made_again() {
    let folder = class_of(3);
    folder.class("class", &[]).exits(0);
    let page = folder.read("out/feedback/s00.html");
    fs::remove_file(folder.path().join("out/feedback/s00.html")).unwrap();
    folder.write("out/saved/students/s01.json", "{\"format\":");
    folder.class("class", &[]).exits(0).says("2 unchanged");
    assert_eq!(folder.scores(), ["s00=4", "s01=1", "s02=4"]);
    assert_eq!(folder.read("out/feedback/s00.html"), page);
}

#[test]
fn grades_that_were_typed_into_are_set_aside_and_not_lost() {
    let folder = class_of(2);
    folder.class("class", &[]).exits(0);
    let edited = folder.read("out/grades.csv").replace("s01,1", "s01,2");
    folder.write("out/grades.csv", &edited);
    folder.class("class", &[]).says("Your edited copy is now out/grades.edited-1.csv");
    assert_eq!((folder.read("out/grades.edited-1.csv"), &*folder.row("s01")["score"]), (edited, "1"));
    folder.write("class/s01.py", RIGHT);
    folder.class("class", &[]).never_says("edited");
}

#[test]
fn a_killed_run_resumes_with_what_it_had_done() {
    let folder = class_of(40);
    shard(&folder, "1/1", "whole", &[]).exits(3);
    let saved = || fs::read_dir(folder.path().join("out/saved/students")).map_or(0, Iterator::count);
    for enough in [3, 11, 20] {
        let mut command = folder.command();
        command.args(["class", "class", "--exercise", "exercise", "--out", "out"]).stdout(Stdio::null());
        let (mut grader, deadline) = (command.spawn().unwrap(), Instant::now() + Duration::from_secs(120));
        while saved() < enough && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        grader.kill().unwrap();
        grader.wait().unwrap();
    }
    folder.class("class", &[]).exits(3).says("unchanged since the last run");
    same_outputs(&folder, "whole", "out");
}

#[test]
fn merged_shards_are_the_whole_class() {
    let folder = class_of(12);
    folder.class("class", &[]).exits(3);
    for number in ["1", "2", "3"] {
        shard(&folder, &format!("{number}/3"), number, &[]);
        assert!(folder.read(&format!("{number}/grades.csv")).lines().count() < 13);
    }
    folder.grader(&["merge", "3", "1", "2", "--out", "merged"]).exits(3);
    same_outputs(&folder, "out", "merged");
}

#[test]
fn shards_that_do_not_fit_are_refused_and_nothing_is_written() {
    let folder = class_of(6);
    shard(&folder, "1/2", "one", &[]);
    shard(&folder, "2/2", "two", &[]);
    shard(&folder, "2/3", "third", &[]);
    shard(&folder, "2/2", "seeded", &["--seed", "99"]);
    folder.write("class/late.py", RIGHT);
    shard(&folder, "2/2", "grown", &[]);
    folder.write("exercise/more.toml", "[[case]]\nname = 'zero'\nstdin = '0'\nstdout = '0'\n");
    shard(&folder, "2/2", "changed", &[]);
    for (shards, message) in [
        (&["one"][..], "missing shards: 2/2"),
        (&["one", "two", "two"], "both hold shard 2/2"),
        (&["one", "third"], "different numbers of shards"),
        (&["one", "seeded"], "different seeds"),
        (&["one", "grown"], "different classes"),
        (&["one", "changed"], "different exercises"),
        (&["one", "class"], "no finished run"),
    ] {
        folder.grader(&[&["merge", "--out", "merged"], shards].concat()).exits(2).says(message);
    }
    assert!(!folder.path().join("merged").exists());
    shard(&folder, "0/2", "none", &[]).exits(2).says("from 1 to N");
}

#[test]
#[ignore = "slow; .ci/run includes it"]
fn a_slurm_array_gives_the_grades_of_one_run() {
    needs!("sbatch", "munge");
    let folder = class_of(12);
    folder.class("class", &[]).exits(3);
    let scripts = repository().join("examples/slurm");
    let path = format!("{}:{}", GRADER.trim_end_matches("/grader"), std::env::var("PATH").unwrap());
    let mut slurm = std::process::Command::new(scripts.join("with-one-node"));
    slurm.arg(scripts.join("grade-class")).args(["4", "class", "exercise", "on slurm"]).current_dir(folder.path());
    Run::of(slurm.env("PATH", path).env("XDG_CACHE_HOME", folder.path().join("cache"))).exits(0);
    same_outputs(&folder, "out", "on slurm/merged");
}
