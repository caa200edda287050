package grader.runtime;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.SourceVersion;
import javax.tools.SimpleJavaFileObject;

/** A source file that compiles whatever it is called. */
final class Source extends SimpleJavaFileObject {
    private final String name;
    String text;
    boolean isParsed;

    Source(String name, String text) {
        super(new File(name).toURI(), Kind.SOURCE);
        this.name = name;
        this.text = text;
    }

    static List<Source> readAll(List<String> names) throws IOException {
        List<Source> sources = new ArrayList<>();
        for (String name : names) {
            sources.add(new Source(name, Files.readString(Path.of(name))));
        }
        return sources;
    }

    /**
     * A file with no class of its own gives its name to one, so javac is shown a name that a class may have.
     * It asks again as it writes each class, and then gets the real one, for stack traces.
     */
    @Override
    public URI toUri() {
        String stem = new File(name).getName().replaceFirst("\\.java$", "");
        if (isParsed || SourceVersion.isIdentifier(stem) && !SourceVersion.isKeyword(stem)) {
            return uri;
        }
        return uri.resolve("_" + stem.replaceAll("\\W", "_") + ".java");
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** Lets a public class lie in a file of any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
        return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
}
