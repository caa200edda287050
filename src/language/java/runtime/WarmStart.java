package grader.runtime;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Lets the preloaded library fork this JVM for each run. */
final class WarmStart {
    private WarmStart() {}

    /** Avoids {@code System.getenv} where it can, since that would keep this environment for every fork. */
    static boolean isWanted() throws IOException {
        try (InputStream variables = new FileInputStream("/proc/self/environ")) {
            return new String(variables.readAllBytes(), StandardCharsets.ISO_8859_1).contains("GRADER_WARM=");
        } catch (IOException unreadable) {
            if (System.getenv("GRADER_WARM") != null) {
                // This JVM is not confined, and must never go on to run the program itself.
                throw unreadable;
            }
            return false;
        }
    }

    /** Returns once in each fork, with that run's arguments. */
    static String[] awaitRun() throws IOException {
        // Otherwise each fork might have to.
        System.gc();
        String run = Files.readSymbolicLink(Path.of("/grader/next-run-with-threads")).toString();
        String[] arguments = run.substring(run.indexOf('\u001e') + 1).split("\u001f", -1);
        return Arrays.copyOf(arguments, arguments.length - 1);
    }
}
