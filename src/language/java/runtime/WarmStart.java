package grader.runtime;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Scanner;

/**
 * Readies a JVM that is to be forked for each run. The preloaded library answers the paths named here.
 *
 * <p>Nothing here may read the environment, the terminal or a generator's seed: Java reads each only once.
 */
final class WarmStart {
    private WarmStart() {}

    static boolean isWanted() {
        try {
            Files.readSymbolicLink(Path.of("/grader/warm"));
            return true;
        } catch (IOException cold) {
            return false;
        }
    }

    /** Returns once in each fork, with that run's arguments. */
    static String[] awaitRun(boolean steered) throws IOException {
        String run = Files.readSymbolicLink(Path.of("/grader/next-run")).toString();
        String[] arguments = run.substring(run.indexOf('\u001e') + 1).split("\u001f", -1);
        return Arrays.copyOf(arguments, arguments.length - 1);
    }
}
