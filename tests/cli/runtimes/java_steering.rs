//! Java's randomness, clocks and sleeps in a steered run.

use serde_json::json;

use super::*;
use crate::support::needs;

#[test]
fn every_generator_follows_the_seed_and_a_constant_seed_stays_constant() {
    needs!("javac", "python3");
    let program = r#"import java.util.*; import java.util.concurrent.*; import java.util.function.*; import java.security.*;
        class Main {
            static class Dice extends Random { }
            static void show(String name, Object value) { System.out.println(name + "=" + value); }
            public static void main(String[] args) throws Exception {
                // Instructions of uneven length, which the rewriting must step over.
                int wide = args.length;
                wide += 1000;
                switch (wide) { case 1: case 2: case 3: wide++; }
                switch (wide) { case 1: case 1000000: wide++; }
                Supplier<Random> maker = Random::new;
                DoubleSupplier fraction = Math::random;
                Random either = wide > 0 ? new SecureRandom() : new Random();
                List<String> letters = Arrays.asList("abcdefghijklmnop".split(""));
                show("random", new Random().nextInt(1 << 30));
                show("clock", new Random(System.currentTimeMillis()).nextLong());
                show("reference", maker.get().nextGaussian());
                show("subclass", new Dice().nextFloat());
                show("math", Math.random());
                show("math reference", fraction.getAsDouble());
                show("local", ThreadLocalRandom.current().nextInt(1, 1 << 30));
                show("secure", either.nextInt());
                show("strong", SecureRandom.getInstanceStrong().nextLong());
                show("splittable", new SplittableRandom().split().nextDouble(1, 5));
                show("stream", new Random().ints(3, 1, 1 << 20).sum());
                show("uuid", UUID.randomUUID());
                Collections.shuffle(letters);
                show("shuffle", letters);
                show("constant", new Random(42).nextInt(100));
                show("constant order", Set.of("a", "b", "c", "d", "e", "f", "g"));
            }
        }"#;
    assert_follows_the_seed("Main.java", program, 15);
}

#[test]
fn a_seeded_generator_gives_javas_own_numbers() {
    needs!("javac");
    let program = r#"class Main { public static void main(String[] args) throws Exception {
        java.util.Random ours = new java.util.Random(7), real = java.util.Random.class.getConstructor(long.class).newInstance(7);
        java.util.function.Function<java.util.Random, Object> draws = r -> java.util.List.of(r.nextInt(), r.nextInt(1000), r.nextDouble(),
            r.nextBoolean(), r.nextFloat(), r.nextLong(), r.nextGaussian(), r.ints(5, 3, 77).sum());
        System.out.println((ours.getClass() != real.getClass()) + " " + draws.apply(ours).equals(draws.apply(real)));
    } }"#;
    passes("Main.java", program, &[json!({"steer": true, "stdout": "true true\n"})]);
}

#[test]
fn single_draws_are_recorded_and_forced() {
    needs!("javac", "python3");
    let program = r#"class Main { public static void main(String[] args) {
        System.out.println(new java.util.Random().nextInt(1000) + " " + (int) (Math.random() * 10) + " "
            + java.util.concurrent.ThreadLocalRandom.current().nextInt(5, 8));
        new java.util.Scanner(System.in).nextLine();
    } }"#;
    let forced = json!({"op": "start", "seed": 1, "forced": [[0, 999], [1, 1_u64 << 60], [2, 0]]});
    let game = &play("Main.java", program, &[json!([forced, {"op": "draws"}])])[0];
    assert_eq!(game[0]["printed"].as_str().unwrap().trim(), "999 9 5");
    let fraction = json!({"bound": 1_u64 << 53, "value": (1_u64 << 53) - 1});
    assert_eq!(game[1]["draws"], json!([{"bound": 1000, "value": 999}, fraction, {"bound": 3, "value": 0}]));
}

#[test]
fn every_clock_and_a_ticking_thread_measure_the_wait() {
    needs!("javac", "python3");
    let program = r#"import java.time.*; import java.util.*; import java.util.function.*;
        class Main extends Thread {
            static volatile int ticks, timed, pooled;
            public void run() { try { while (true) { sleep(1000); ticks++; } } catch (InterruptedException end) { } }
            public static void main(String[] args) {
                List<LongSupplier> clocks = List.of(System::currentTimeMillis, () -> System.nanoTime() / 1000000,
                    () -> new Date().getTime(), () -> Calendar.getInstance().getTimeInMillis(), () -> new GregorianCalendar().getTimeInMillis(),
                    () -> Instant.now().toEpochMilli(), () -> LocalDateTime.now().toInstant(ZoneOffset.UTC).toEpochMilli(),
                    () -> ZonedDateTime.now(ZoneId.of("UTC")).toInstant().toEpochMilli(), Clock.systemUTC()::millis, () -> ticks * 1000L,
                    () -> timed * 1000L, () -> pooled * 500L);
                Scanner in = new Scanner(System.in);
                in.nextLine();
                Main ticker = new Main();
                ticker.start();
                Timer timer = new Timer();
                timer.scheduleAtFixedRate(new TimerTask() { public void run() { timed++; } }, 1000, 1000);
                var pool = java.util.concurrent.Executors.newSingleThreadScheduledExecutor();
                pool.scheduleAtFixedRate(() -> pooled++, 500, 500, java.util.concurrent.TimeUnit.MILLISECONDS);
                long[] starts = clocks.stream().mapToLong(LongSupplier::getAsLong).toArray();
                in.nextLine();
                for (int i = 0; i < starts.length; i++) System.out.println(i + "=" + (clocks.get(i).getAsLong() - starts[i] + 500) / 1000);
                ticker.interrupt();
                timer.cancel();
                pool.shutdown();
            }
        }"#;
    assert_measures_the_wait("Main.java", program, 12);
}

#[test]
fn sleeps_and_busy_waits_cost_nothing_and_move_the_clock() {
    needs!("javac");
    let program = r#"class Main { public static void main(String[] args) throws Exception {
        long start = System.currentTimeMillis();
        Thread.sleep(100_000);
        java.util.concurrent.TimeUnit.MINUTES.sleep(5);
        Thread helper = new Thread(() -> { try { Thread.sleep(50_000); } catch (InterruptedException e) { } });
        helper.start();
        helper.join();
        for (long until = System.nanoTime() + 3_000_000_000L; System.nanoTime() < until;) { }
        System.out.println((System.currentTimeMillis() - start) / 1000);
    } }"#;
    passes("Main.java", program, &[json!({"steer": true, "stdout": "453\n"})]);
}
