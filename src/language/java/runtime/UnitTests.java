package grader.runtime;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs what {@link TestCompiler} built, and tells the grader what becomes of each test.
 *
 * <p>Nothing static leads to an instance, so a student's code cannot find the secret by reflection.
 */
public final class UnitTests {
    private static final int LONGEST_TEXT = 3000;
    private static final int FRAMES_KEPT = 8;
    private static final int CAUSES_FOLLOWED = 8;

    /** A program cannot read back what goes to standard output, so the secret stays one. */
    private final PrintStream channel =
        new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    private final List<String> request;
    private final Properties build = new Properties();
    private ClassLoader program;

    private UnitTests(List<String> request) {
        this.request = request;
    }

    static void run(Path request) throws IOException, ReflectiveOperationException {
        UnitTests tests = new UnitTests(Files.readAllLines(request));
        Files.delete(request);
        tests.runBuilt(Path.of(System.getenv("GRADER_BUILT")));
        Runtime.getRuntime().halt(0);
    }

    @SuppressWarnings("unchecked")
    private void runBuilt(Path built) throws IOException, ReflectiveOperationException {
        build.load(Files.newBufferedReader(built.resolve("tests")));
        ClassLoader trusted = loader(build.getProperty("trusted"), UnitTests.class.getClassLoader());
        String places = String.join(File.pathSeparator, built + "/classes", build.getProperty("jars"), ".");
        program = new TestLoader(built.resolve("classes").toFile(), loader(places, null).getURLs(), trusted);
        program.setDefaultAssertionStatus(true);
        // JUnit looks for its settings and extensions through this loader.
        Thread.currentThread().setContextClassLoader(trusted);
        List<Class<?>> classes = new ArrayList<>();
        for (String name : listed("testClasses")) {
            classes.add(program.loadClass(name));
        }
        Object driver = program.loadClass(build.getProperty("driver")).getConstructor().newInstance();
        ((BiConsumer<List<Class<?>>, UnitTests>) driver).accept(classes, this);
    }

    static URLClassLoader loader(String classPath, ClassLoader parent) throws IOException {
        List<URL> places = new ArrayList<>();
        for (String place : classPath.split(File.pathSeparator)) {
            if (!place.isEmpty()) {
                places.add(new File(place).toURI().toURL());
            }
        }
        return new URLClassLoader(places.toArray(new URL[0]), parent);
    }

    private List<String> listed(String key) {
        return build.getProperty(key, "").lines().collect(Collectors.toList());
    }

    /** What the grader calls a test. */
    public static String name(String className, String method) {
        return className.substring(className.lastIndexOf('.') + 1).replace('$', '.') + "." + method;
    }

    public boolean isSettled(String test) {
        return request.subList(4, request.size()).contains(test);
    }

    /** No student's code has run before this. */
    public void begin() {
        Thread.currentThread().setContextClassLoader(program);
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        tell("ready");
        for (String test : listed("removedTests")) {
            unfit("unfit", test.split(" ")[0], test.split(" ")[1]);
        }
        if (build.containsKey("message0")) {
            unfit("cut", "", "0");
        }
    }

    public void found(Stream<String> tests) {
        tell(Stream.concat(Stream.of("found"), tests).toArray(String[]::new));
    }

    /** An empty {@code test} stands for all of them. */
    public void failed(String test, String label, Throwable error) {
        Throwable shown = error;
        // A test's own frames say more than those of what it caught, unless the student's code threw that.
        for (Throwable cause : causes(error)) {
            String message = String.valueOf(cause.getMessage());
            if (message.startsWith(TestCompiler.UNFIT)) {
                unfit("unfit", test, message.substring(TestCompiler.UNFIT.length()));
                return;
            }
            shown = isStudents(cause) ? cause : shown;
        }
        String frames = Arrays.stream(shown.getStackTrace())
            .filter(frame -> isIn("testClasses", frame) || isIn("ownClasses", frame)).limit(FRAMES_KEPT)
            .map(at -> "\n\tat " + at.getClassName() + ".m(" + at.getFileName() + ":" + at.getLineNumber() + ")")
            .collect(Collectors.joining());
        Throwable worded = error.getMessage() == null ? shown : error;
        String message = worded.getClass().getSimpleName()
            + (worded.getMessage() == null ? "" : ": " + worded.getMessage().stripTrailing());
        tell("failed", test, label, message, "Exception in thread \"main\" " + shown.getClass().getName() + frames, "");
    }

    /** A failed assumption skips a test, unless the student's code made it. */
    public void aborted(String test, Throwable error) {
        if (isStudents(error)) {
            tell("tampered", "reached", error.getClass().getSimpleName());
        }
        skipped(test, String.valueOf(error.getMessage()));
    }

    public void skipped(String test, String reason) {
        tell("skipped", test, reason);
    }

    public void done(String test) {
        tell("done", test);
    }

    public boolean isStudents(Throwable error) {
        return error.getStackTrace().length == 0
            || Arrays.stream(error.getStackTrace()).anyMatch(frame -> isIn("ownClasses", frame));
    }

    private boolean isIn(String classes, StackTraceElement frame) {
        return listed(classes).contains(frame.getClassName());
    }

    private static List<Throwable> causes(Throwable error) {
        return Stream.iterate(error, cause -> cause != null, Throwable::getCause)
            .limit(CAUSES_FOLLOWED).collect(Collectors.toList());
    }

    private void unfit(String kind, String test, String number) {
        String[] parts = Stream.of("message", "trace", "lacked").map(key -> build.getProperty(key + number, ""))
            .toArray(String[]::new);
        tell(kind, test, parts[0], parts[1], parts[2]);
    }

    private void tell(String... fields) {
        StringBuilder line = new StringBuilder("\n").append(request.get(0));
        for (String field : fields) {
            String start = field.substring(0, Math.min(field.length(), LONGEST_TEXT));
            line.append('\u001f').append(start.replaceAll("[\r\u001e\u001f]", "").replace('\n', '\u001e'));
        }
        channel.print(line.append('\n'));
    }
}
