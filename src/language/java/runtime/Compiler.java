package grader.runtime;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles a program whatever its files are called, and writes it twice: as it is, and steered.
 *
 * <p>Its argument names a file. That holds, with NUL between them: {@code program}, the output folder, javac's options,
 * {@code --}, then the sources with the entry first. Or it holds {@code tests}, and what {@link TestCompiler} takes.
 */
public final class Compiler {
    /** Compiled before the first fork, so that every fork finds javac's classes loaded. */
    private static final String SAMPLE = "import java.util.*; import java.io.*; public class Sample {"
        + " static int size(List<String> all) { int sum = 0; for (String it : all) sum += it.length(); return sum; }"
        + " public static void main(String[] args) throws IOException { Scanner in = new Scanner(System.in);"
        + " List<String> all = new ArrayList<>(); while (in.hasNext()) all.add(in.nextLine().trim());"
        + " try { System.out.printf(\"%f\", size(all) > 0 ? Math.random() : 0); } catch (Exception error) { }"
        + " all.forEach(it -> System.out.println(it + 1)); } }";

    private Compiler() {}

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        if (WarmStart.isWanted()) {
            List<Source> sample = List.of(new Source("Sample.java", SAMPLE));
            build(sample, List.of("-proc:none", "-g"), Libraries.NONE, "/dev/null", "/dev/null");
            WarmStart.awaitRun();
        }
        List<String> args = List.of(Files.readString(Path.of(arguments[0])).split("\0"));
        if (args.get(0).equals("tests")) {
            TestCompiler.build(args.subList(1, args.size()));
        } else {
            build(args.subList(1, args.size()));
        }
    }

    static void build(List<String> args) throws IOException, ReflectiveOperationException {
        int separator = args.indexOf("--");
        List<Source> sources = Source.readAll(args.subList(separator + 1, args.size()));
        String folder = args.get(0);
        Libraries libraries = new Libraries(folder, false);
        build(sources, args.subList(1, separator), libraries, folder + "/plain", folder + "/steered");
    }

    private static void build(
            List<Source> sources, List<String> options, Libraries libraries, String plainFile, String steeredFile)
            throws IOException, ReflectiveOperationException {
        List<Output> outputs = compile(sources, options, libraries.classPath());

        Program unordered = new Program(bytesOf(outputs), libraries);
        for (Output output : outputs) {
            output.startable = unordered.mainOf(output.className) != null;
        }
        outputs.sort(Comparator.comparing((Output output) -> !output.startable)
            .thenComparing(output -> sources.indexOf(output.source))
            .thenComparing(output -> !output.isPublic())
            .thenComparing(output -> output.className.contains("$")));

        Map<String, byte[]> classes = bytesOf(outputs);
        new Program(classes).write(plainFile);
        Rewriter rewriter = new Rewriter(unordered);
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
            entry.setValue(rewriter.rewrite(entry.getValue()));
        }
        new Program(classes).write(steeredFile);
    }

    private static List<Output> compile(List<Source> sources, List<String> options, List<File> classPath)
            throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager standard = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        standard.setLocation(StandardLocation.CLASS_PATH, classPath);
        standard.setLocation(StandardLocation.SOURCE_PATH, List.of());
        List<Output> outputs = new ArrayList<>();
        JavaFileManager inMemory = new ForwardingJavaFileManager<JavaFileManager>(standard) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject source) {
                if (source instanceof Source) {
                    ((Source) source).isParsed = true;
                }
                Output output = new Output(className, source);
                outputs.add(output);
                return output;
            }
        };
        if (!javac.getTask(null, inMemory, null, options, null, sources).call()) {
            System.exit(1);
        }
        return outputs;
    }

    private static Map<String, byte[]> bytesOf(List<Output> outputs) {
        Map<String, byte[]> classes = new LinkedHashMap<>();
        for (Output output : outputs) {
            classes.put(output.className, output.bytes.toByteArray());
        }
        return classes;
    }

    private static final class Output extends SimpleJavaFileObject {
        final String className;
        final FileObject source;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        boolean startable;

        Output(String className, FileObject source) {
            super(new File(className).toURI(), Kind.CLASS);
            this.className = className;
            this.source = source;
        }

        boolean isPublic() {
            return new ClassFile(bytes.toByteArray()).isPublic();
        }

        @Override
        public OutputStream openOutputStream() {
            return bytes;
        }
    }
}
