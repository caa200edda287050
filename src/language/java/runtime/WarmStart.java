package grader.runtime;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Readies a JVM that is to be forked for each run. The preloaded library answers the path named here.
 *
 * <p>Nothing here may touch the environment, the terminal, the default time zone or a shared generator:
 * Java sets each up only once.
 */
final class WarmStart {
    /** Enough for the quick compiler to take what every line of a dialogue goes through. */
    private static final int TURNS = Integer.getInteger("turns", 300);

    private WarmStart() {}

    /** Reads the variable without {@code System.getenv}, which would keep this environment for every fork. */
    static boolean isWanted() {
        try (InputStream variables = new FileInputStream("/proc/self/environ")) {
            return new String(variables.readAllBytes(), StandardCharsets.ISO_8859_1).contains("\0GRADER_WARM=");
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** Returns once in each fork, with that run's arguments. */
    static String[] awaitRun(boolean steered) throws IOException, ReflectiveOperationException, InterruptedException {
        rehearse(steered);
        String run = Files.readSymbolicLink(Path.of("/grader/next-run-with-threads")).toString();
        String[] arguments = run.substring(run.indexOf('\u001e') + 1).split("\u001f", -1);
        return Arrays.copyOf(arguments, arguments.length - 1);
    }

    /** Does what beginners' programs do, so that no fork has to load or link it. */
    static void rehearse(boolean steered) throws IOException, ReflectiveOperationException, InterruptedException {
        try (InputStream sample = WarmStart.class.getResourceAsStream("WarmStart$Sample.class")) {
            Launcher.callMain(new Program(Map.of(Sample.class.getName(), sample.readAllBytes())), new String[0]);
        }
        Class.forName("java.lang.ProcessEnvironment", false, null);
        if (steered) {
            Steering.open("/dev/zero");
            Substitutes.sleep(Substitutes.instant().getNano() % 2);
            Sleeps.catchingUpAfter(InputStream.nullInputStream()).read(new byte[1]);
            new SteeredRandom().nextInt(1, 1 + new SteeredRandom().nextInt(1, 3) + (int) new SteeredRandom().nextDouble());
            Class.forName("grader.runtime.SteeredRandom$ThreadLocalRandom", false, WarmStart.class.getClassLoader());
            Duration.between(Instant.EPOCH.atZone(ZoneId.of("Etc/UTC")), Substitutes.instant().atZone(ZoneId.of("UTC")));
            Steering.close();
        }
        try (PrintStream out = new PrintStream(new BufferedOutputStream(new FileOutputStream("/dev/null")), true, "UTF-8")) {
            for (int turn = 0; turn < TURNS; turn++) {
                Scanner in = new Scanner(typed("Some Words\n12 word\n"));
                String line = in.nextLine().trim().toLowerCase();
                out.print(line.replace(" ", "") + Integer.parseInt("1") + in.nextInt() + in.next().toUpperCase());
                out.println(line.equalsIgnoreCase("word") || line.contains("or"));
            }
            Scanner in = new Scanner(typed("1.5 7\n"));
            out.printf("%.2f %,d %5s%n", in.hasNextDouble() ? in.nextDouble() : 0, in.nextLong(), in.hasNextLine());
            out.println(new DecimalFormat("0.00").format(0.1) + 0.1 + "a b".replaceAll("[^a-z]|\\s+", "").matches("(?i)\\w*"));
            List<String> words = new ArrayList<>(Arrays.asList(new BufferedReader(new InputStreamReader(typed("b a\n"))).readLine().split("\\s+")));
            Collections.shuffle(words, new Random(0));
            Collections.sort(words);
            out.println(new TreeMap<>(Map.of(1, words.stream().filter(word -> !word.isEmpty()).collect(Collectors.joining()))));
        }
    }

    private static InputStream typed(String text) {
        return new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
    }

    static final class Sample {
        private Sample() {}

        public static void main(String[] arguments) {
            Runnable lambda = () -> {};
            lambda.run();
        }
    }
}
