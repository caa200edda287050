package grader.runtime;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;

/** Starts a student's program as {@code java} would, in a fresh or a forked JVM. */
public final class Launcher {
    /** The group that the program's threads belong to. */
    static final ThreadGroup THREADS = Thread.currentThread().getThreadGroup();

    /** Given up when the program fails, so that there is room to say so even if it has filled the heap. */
    private static byte[] reserve = new byte[1 << 19];

    private Launcher() {}

    public static void main(String[] arguments) throws Throwable {
        boolean steered = Boolean.getBoolean("grader.steered");
        if (steered) {
            fixOrderOfImmutableCollections();
        }
        try {
            boolean isWarm = WarmStart.isWanted();
            if (isWarm) {
                Rehearsal.perform(steered ? "/dev/zero" : null);
            }
            run(steered, isWarm ? WarmStart.awaitRun() : arguments);
        } catch (InvocationTargetException thrown) {
            throw withoutOurFrames(thrown.getCause());
        } catch (LinkageError | OutOfMemoryError thrown) {
            throw withoutOurFrames(thrown);
        }
    }

    private static void run(boolean steered, String[] arguments) throws IOException, ReflectiveOperationException {
        if (System.getenv("GRADER_TESTS") != null) {
            UnitTests.run(Path.of(System.getenv("GRADER_TESTS")));
        }
        Program program = Program.read(System.getenv("GRADER_BUILT") + (steered ? "/steered" : "/plain"));
        Thread.currentThread().setContextClassLoader(program);
        if (steered) {
            Steering.open(System.getenv("GRADER_STEER"));
            System.setIn(Sleeps.catchingUpAfter(System.in));
        }
        String call = System.getenv("GRADER_CALL");
        if (call != null) {
            Call.answer(program, Path.of(call));
        } else {
            callMain(program, arguments);
        }
    }

    static void callMain(Program program, String[] arguments) throws ReflectiveOperationException {
        Method main = program.names().isEmpty() ? null : program.mainOf(program.names().get(0));
        if (main == null) {
            System.err.println("Error: Main method not found");
            System.exit(1);
        }
        Class<?> type = Class.forName(program.names().get(0), true, program);
        Object receiver = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(receiver, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    /** Each JVM shuffles the order of {@code Set.of} and {@code Map.of} by its own clock, and a game must repeat. */
    private static void fixOrderOfImmutableCollections() {
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            Class<?> collections = Class.forName("java.util.ImmutableCollections");
            for (Field field : collections.getDeclaredFields()) {
                if (field.getName().startsWith("SALT") || field.getName().equals("REVERSE")) {
                    Class<?> kind = field.getType();
                    String put = kind == long.class ? "putLong" : kind == int.class ? "putInt" : "putBoolean";
                    Object offset = type.getMethod("staticFieldOffset", field.getClass()).invoke(unsafe, field);
                    type.getMethod(put, Object.class, long.class, kind)
                        .invoke(unsafe, collections, offset, kind == boolean.class ? (Object) false : (Object) 0);
                }
            }
        } catch (ReflectiveOperationException withdrawn) {
            // Such a program then does not repeat, which the grader notices and says.
        }
    }

    private static Throwable withoutOurFrames(Throwable thrown) {
        reserve = null;
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = thrown; cause != null && seen.add(cause); cause = cause.getCause()) {
            StackTraceElement[] frames = cause.getStackTrace();
            int end = frames.length;
            while (end > 0 && (isOurs(frames[end - 1]) || frames[end - 1].getModuleName() != null)) {
                end--;
            }
            Stream<StackTraceElement> kept = Arrays.stream(frames, 0, end).filter(frame -> !isOurs(frame));
            cause.setStackTrace(kept.toArray(StackTraceElement[]::new));
        }
        return thrown;
    }

    private static boolean isOurs(StackTraceElement frame) {
        return frame.getClassName().startsWith("grader.runtime.");
    }
}
