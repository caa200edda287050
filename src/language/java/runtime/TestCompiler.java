package grader.runtime;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles a test file with a student's classes. Each part of it that does not fit them is cut out, so that only the
 * tests which use that part fail.
 *
 * <p>Arguments: the output folder, the trusted jars, other libraries, javac's options, {@code --}, the driver, the
 * test file, and the other sources.
 */
final class TestCompiler {
    /** Starts the message of the error that a method throws in place of its body. The cause's number follows. */
    static final String UNFIT = "grader: unfit ";
    private static final Pattern SYMBOL = Pattern.compile("symbol: +\\w+ (.+)(?:\\s+location: .*?(\\w+)(?:<.*>)?$)?");
    private static final Pattern WHOLE_PACKAGE = Pattern.compile("import\\s+(org\\.[\\w.]+)\\.\\*\\s*;");

    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final List<Source> sources = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    /** What {@link UnitTests} needs to know. */
    private final Properties record = new Properties();
    /** The number of the cause for which each field, method or import was removed. */
    private final Map<String, Integer> removed = new HashMap<>();
    private int causes;

    private TestCompiler() {}

    static void build(List<String> args) throws IOException {
        int separator = args.indexOf("--");
        TestCompiler compiler = new TestCompiler();
        compiler.sources.addAll(Source.readAll(args.subList(separator + 1, args.size())));
        Path classes = Files.createDirectories(Path.of(args.get(0), "classes"));
        String classPath = args.get(1) + File.pathSeparator + System.getProperty("java.class.path")
            + (args.get(2).isEmpty() ? "" : File.pathSeparator + args.get(2));
        compiler.options.addAll(args.subList(3, separator));
        compiler.options.addAll(List.of("-d", classes.toString(), "-cp", classPath, "-sourcepath", ""));
        compiler.options.addAll(List.of("-Xmaxerrs", "10000"));
        compiler.record.putAll(Map.of("trusted", args.get(1), "jars", args.get(2)));
        compiler.nameImports(UnitTests.loader(args.get(1), null));
        while (!compiler.compile()) {
            compiler.record.keySet().removeAll(List.of("driver", "testClasses", "ownClasses"));
        }
        try (Writer out = Files.newBufferedWriter(Path.of(args.get(0), "tests"))) {
            compiler.record.store(out, null);
        }
    }

    private Source tests() {
        return sources.get(1);
    }

    /** A student's class called {@code Test} or {@code Assertions} would hide one that is imported with a star. */
    private void nameImports(ClassLoader trusted) {
        List<String> names = Pattern.compile("\\b[A-Z]\\w*").matcher(tests().text).results()
            .map(found -> found.group()).distinct()
            .filter(name -> !Pattern.compile("(class |import [\\w.]+\\.)" + name + "\\b").matcher(tests().text).find())
            .collect(Collectors.toList());
        tests().text = WHOLE_PACKAGE.matcher(tests().text).replaceAll(found -> found.group() + names.stream()
            .map(name -> found.group(1) + "." + name)
            .filter(name -> trusted.getResource(name.replace('.', '/') + ".class") != null)
            .map(name -> "import " + name + ";").collect(Collectors.joining()));
    }

    /** False if parts of the test file were cut out, and it is to be tried again. */
    private boolean compile() throws IOException {
        JavaFileManager standard = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        JavaFileManager noting = new ForwardingJavaFileManager<JavaFileManager>(standard) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject source)
                    throws IOException {
                ((Source) source).isParsed = true;
                if (source == sources.get(0)) {
                    record.put("driver", className.replaceFirst("\\$.*", ""));
                } else if (!className.matches(".*\\$\\d.*")) {
                    append(source == tests() ? "testClasses" : "ownClasses", className);
                }
                return super.getJavaFileForOutput(location, className, kind, null);
            }
        };
        DiagnosticCollector<JavaFileObject> said = new DiagnosticCollector<>();
        if (javac.getTask(null, noting, said, options, null, sources).call()) {
            return true;
        }
        List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>(said.getDiagnostics());
        errors.removeIf(error -> error.getKind() != Diagnostic.Kind.ERROR);
        errors.stream().filter(error -> error.getSource() != tests()).findFirst().ifPresent(TestCompiler::reject);
        cutOut(errors);
        return false;
    }

    private static void reject(Diagnostic<? extends JavaFileObject> error) {
        System.err.println(described(error));
        System.exit(1);
    }

    private static String described(Diagnostic<? extends JavaFileObject> error) {
        String file = error.getSource() == null ? "" : error.getSource().getName();
        return file + ":" + error.getLineNumber() + ": error: " + error.getMessage(Locale.ROOT);
    }

    private void cutOut(List<Diagnostic<? extends JavaFileObject>> errors) throws IOException {
        DiagnosticCollector<JavaFileObject> syntax = new DiagnosticCollector<>();
        JavacTask parser = (JavacTask) javac.getTask(null, null, syntax, options, null, List.of(tests()));
        CompilationUnitTree unit = parser.parse().iterator().next();
        if (syntax.getDiagnostics().stream().anyMatch(error -> error.getKind() == Diagnostic.Kind.ERROR)) {
            reject(errors.get(0));
        }
        Parts parts = new Parts(unit, Trees.instance(parser).getSourcePositions());
        errors.forEach(parts::cut);
        StringBuilder text = new StringBuilder(tests().text);
        parts.replacements.forEach((tree, replacement) -> {
            String lineBreaks = text.substring(parts.start(tree), parts.end(tree)).replaceAll("[^\n]", "");
            text.replace(parts.start(tree), parts.end(tree), replacement + lineBreaks);
        });
        if (text.toString().equals(tests().text)) {
            reject(errors.get(0));
        }
        tests().text = text.toString();
    }

    /** Gives the cause's number. An error that only follows from an earlier cut has that one's. */
    private int note(Diagnostic<? extends JavaFileObject> error) {
        Matcher symbol = SYMBOL.matcher(error.getMessage(Locale.ROOT));
        if (symbol.find()) {
            Integer earlier = removed.getOrDefault(symbol.group(1).replaceFirst("\\(.*", ""), removed.get("*"));
            String owner = symbol.group(2);
            boolean isMember = owner != null && !tests().text.matches("(?s).*\\bclass\\s+" + owner + "\\b.*");
            if (earlier != null && !isMember) {
                return earlier;
            }
            record.put("lacked" + causes, (isMember ? owner + "." : "") + symbol.group(1).replace("java.lang.", ""));
        }
        record.put("message" + causes, error.getMessage(Locale.ROOT).replace("java.lang.", ""));
        record.put("trace" + causes, described(error));
        return causes++;
    }

    private void append(String key, String line) {
        record.put(key, record.getProperty(key, "") + line + "\n");
    }

    /** The test file's tree, and what is to be replaced in it, last first. */
    private final class Parts {
        final Map<Tree, String> replacements = new TreeMap<>(Comparator.comparing(this::start).reversed());
        private final CompilationUnitTree unit;
        private final SourcePositions positions;

        Parts(CompilationUnitTree unit, SourcePositions positions) {
            this.unit = unit;
            this.positions = positions;
        }

        int start(Tree tree) {
            return (int) positions.getStartPosition(unit, tree);
        }

        int end(Tree tree) {
            return (int) positions.getEndPosition(unit, tree);
        }

        boolean holds(Tree tree, long position) {
            return tree != null && start(tree) <= position && position < end(tree);
        }

        void cut(Diagnostic<? extends JavaFileObject> error) {
            List<Tree> top = new ArrayList<>(unit.getImports());
            top.addAll(unit.getTypeDecls());
            cutFrom(top, "", error);
        }

        /** False if the error is in none of these. */
        private boolean cutFrom(List<? extends Tree> trees, String owner, Diagnostic<? extends JavaFileObject> error) {
            long position = error.getPosition();
            Tree tree = trees.stream().filter(one -> holds(one, position)).findFirst().orElse(null);
            if (tree == null || replacements.keySet().stream().anyMatch(cut -> holds(cut, position))) {
                return tree != null;
            }
            String name = nameOf(tree);
            if (tree instanceof ClassTree && cutFrom(((ClassTree) tree).getMembers(), owner + name + ".", error)) {
                return true;
            }
            int cause = note(error);
            MethodTree method = tree instanceof MethodTree ? (MethodTree) tree : null;
            if (method != null && holds(method.getBody(), position)) {
                replacements.put(method.getBody(), "{ throw new java.lang.Error(\"" + UNFIT + cause + "\"); }");
                return true;
            }
            replacements.keySet().removeIf(inner -> holds(tree, start(inner)));
            replacements.put(tree, "");
            removed.putIfAbsent(name, cause);
            if (method != null && method.getModifiers().getAnnotations().toString().contains("Test")) {
                append("removedTests", owner + name + " " + cause);
            }
            return true;
        }

        private String nameOf(Tree tree) {
            if (tree instanceof ImportTree) {
                return ((ImportTree) tree).getQualifiedIdentifier().toString().replaceFirst(".*\\.", "");
            }
            return String.valueOf(tree instanceof ClassTree ? ((ClassTree) tree).getSimpleName()
                : tree instanceof MethodTree ? ((MethodTree) tree).getName()
                : tree instanceof VariableTree ? ((VariableTree) tree).getName() : "");
        }
    }
}
