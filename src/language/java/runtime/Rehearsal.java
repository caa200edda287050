package grader.runtime;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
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
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Does what beginners' programs do, so that no fork has to load, link or compile it.
 *
 * <p>Nothing here may touch the environment, the terminal, the default time zone or a shared generator:
 * Java sets each up only once.
 */
public final class Rehearsal {
    /** Enough turns for the JVM's quick compiler to compile the code that reads and prints each line. */
    private static final int GAME_TURNS = 100;
    private static final int LINES_PER_SCANNER = 10;
    private static final int ENOUGH_ZEROS = 8192;

    /** Classes that are loaded now, and initialised only in each fork. */
    private static final List<String> LATER = List.of(
        "java.lang.ProcessEnvironment",
        "java.lang.ProcessEnvironment$StringEnvironment",
        "java.lang.ProcessEnvironment$Value",
        "java.lang.ProcessEnvironment$Variable",
        "java.lang.Shutdown",
        "grader.runtime.SteeredRandom$ThreadLocalRandom");

    private Rehearsal() {}

    /** Takes the compiler's arguments, and loads every class that the shared archive should hold. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException, InterruptedException {
        Compiler.build(List.of(arguments));
        perform(Files.write(Path.of(arguments[0], "zeros"), new byte[ENOUGH_ZEROS]).toString());
    }

    /** Also plays a steered game, if {@code zeros} names a file of zeros to use as the steering file. */
    static void perform(String zeros) throws IOException, ReflectiveOperationException, InterruptedException {
        for (String name : LATER) {
            try {
                Class.forName(name, false, Rehearsal.class.getClassLoader());
            } catch (ClassNotFoundException renamed) {
                // The forks will load whatever took its place.
            }
        }
        Program.read("/dev/null").names();
        try (InputStream sample = Rehearsal.class.getResourceAsStream("Rehearsal$Sample.class")) {
            Launcher.callMain(new Program(Map.of(Sample.class.getName(), sample.readAllBytes())), new String[0]);
        }
        try (FileOutputStream nowhere = new FileOutputStream("/dev/null")) {
            PrintStream out = new PrintStream(new BufferedOutputStream(nowhere), true, StandardCharsets.UTF_8);
            useTheLibrary(out);
            if (zeros != null) {
                play(out, zeros);
            }
        }
    }

    private static void useTheLibrary(PrintStream out) throws IOException {
        Scanner in = new Scanner(typed("Some Words\n1.5 7 8 word\n"));
        out.print(in.nextLine().toLowerCase().replace(" ", "").replaceAll("[^a-z]|\\s+", "").matches("(?i)\\w*"));
        out.printf("%.2f %,d %5s%n", in.nextDouble(), in.hasNextInt() ? in.nextInt() + in.nextLong() : 0, in.next());
        out.println(new DecimalFormat("0.00").format(0.1) + 0.1 + in.hasNextLine());
        String line = new BufferedReader(new InputStreamReader(typed("b a\n"))).readLine();
        List<String> words = new ArrayList<>(Arrays.asList(line.split("\\s+")));
        Collections.shuffle(words, new Random(0));
        Collections.sort(words);
        String joined = words.stream().filter(word -> !word.isEmpty()).collect(Collectors.joining());
        out.println(new IdentityHashMap<>(new TreeMap<>(Map.of(1, joined))).keySet());
    }

    private static void play(PrintStream out, String zeros) throws IOException, InterruptedException {
        Steering.open(zeros);
        ZoneId zone = ZoneId.of("Etc/UTC");
        out.println(Duration.between(Instant.EPOCH.atZone(zone), Substitutes.zonedDateTime(zone)));
        Substitutes.sleep(1);
        SteeredRandom random = new SteeredRandom();
        out.println(random.nextInt(1, 3) + random.nextDouble());
        for (int turn = 0; turn < GAME_TURNS; turn += LINES_PER_SCANNER) {
            Steering.close();
            Steering.open(zeros);
            Scanner in = new Scanner(Sleeps.catchingUpAfter(typed("12\nWord\n".repeat(LINES_PER_SCANNER))));
            for (int line = 0; line < LINES_PER_SCANNER; line++) {
                out.printf("%d of %s%n", random.nextInt(1000), Integer.parseInt(in.nextLine().trim()));
                out.print("Word " + line);
                out.println(in.nextLine().toLowerCase().equalsIgnoreCase("word") ? "yes" : "no");
            }
        }
        Steering.close();
    }

    /** Gives one line at each read, as a terminal does. */
    private static InputStream typed(String text) {
        return new BufferedInputStream(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
            @Override
            public synchronized int read(byte[] bytes, int offset, int length) {
                return super.read(bytes, offset, Math.max(1, text.indexOf('\n', pos) + 1 - pos));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        });
    }

    static final class Sample {
        private Sample() {}

        public static void main(String[] arguments) {
            Runnable lambda = () -> {};
            lambda.run();
        }
    }
}
