package grader.runtime;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** Calls one static method, or runs a case's lines. A file says which, and receives the result. */
final class Call {
    private static volatile boolean audible;

    private Call() {}

    static void answer(Program program, Path file) throws IOException, ReflectiveOperationException {
        Map<?, ?> request = (Map<?, ?>) Json.parse(Files.readString(file));
        Object outcome;
        try {
            outcome = request.get("case") != null
                ? runCase(program, (String) request.get("case"))
                : outcomeOf(program, (String) request.get("function"), (List<?>) request.get("args"));
        } catch (InvocationTargetException thrown) {
            if (!(thrown.getCause() instanceof OutOfMemoryError)) {
                Files.writeString(file, Json.write(Map.of("raised", describe(thrown.getCause()))));
            }
            throw thrown;
        }
        System.out.flush();
        audible = false;
        Files.write(file, Json.write(outcome).getBytes(StandardCharsets.UTF_8));
        // Threads that loading started are no part of the call.
        Runtime.getRuntime().halt(0);
    }

    /** The build has made a class of this name from the case's lines. */
    private static Object runCase(Program program, String name) throws ReflectiveOperationException {
        for (String className : program.names()) {
            if (className.endsWith(name)) {
                Method lines = program.loadClass(className).getDeclaredMethod("run");
                lines.setAccessible(true);
                return Collections.singletonMap("returned", lines.invoke(null));
            }
        }
        throw new ClassNotFoundException(name);
    }

    private static Object describe(Throwable thrown) {
        List<String> types = new ArrayList<>();
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            types.add(type.getSimpleName());
        }
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        return Map.of("types", types, "message", message, "is_in_case", false);
    }

    private static Object outcomeOf(Program program, String name, List<?> given) throws ReflectiveOperationException {
        System.setIn(InputStream.nullInputStream());
        System.setOut(silentUntilCalled(System.out));
        Set<String> names = new TreeSet<>();
        Set<String> signatures = new TreeSet<>();
        Arguments best = null;
        for (String className : program.names()) {
            Arguments earlier = best;
            for (Method method : program.loadClass(className).getDeclaredMethods()) {
                boolean isStatic = Modifier.isStatic(method.getModifiers());
                if (method.getName().equals(name)) {
                    signatures.add(signatureOf(method) + (isStatic ? "" : ", which is not static"));
                    Arguments arguments = isStatic && earlier == null ? Arguments.of(method, given) : null;
                    best = arguments != null && (best == null || arguments.distance < best.distance) ? arguments : best;
                } else if (isStatic && !method.getName().contains("$") && !method.getDeclaringClass().isEnum()) {
                    names.add(method.getName());
                }
            }
        }
        if (best == null) {
            return signatures.isEmpty()
                ? Map.of("missing", names.toArray())
                : Map.of("wrong_arguments", String.join(" or ", signatures));
        }
        Class.forName(best.method.getDeclaringClass().getName(), true, program);
        best.method.setAccessible(true);
        audible = true;
        String before = Json.write(best.values);
        Object value = best.method.invoke(null, best.values);
        return Json.write(best.values).equals(before)
            ? Collections.singletonMap("returned", value)
            : Map.of("changed", new Object[] {value, best.values});
    }

    private static String signatureOf(Method method) {
        StringJoiner signature = new StringJoiner(", ", method.getName() + "(", ")");
        for (Type type : method.getGenericParameterTypes()) {
            signature.add(type.getTypeName().replaceAll("(\\w+\\.)+", ""));
        }
        return signature.toString();
    }

    /** One stream throughout, since a static field may keep it. */
    private static PrintStream silentUntilCalled(PrintStream terminal) {
        OutputStream gate = new FilterOutputStream(terminal) {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (audible) {
                    out.write(bytes, offset, length);
                }
            }
        };
        return new PrintStream(gate, true, StandardCharsets.UTF_8);
    }
}
