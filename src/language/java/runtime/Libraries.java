package grader.runtime;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/** A program's jars and compiled classes. Nothing is opened until the program asks for something that it lacks. */
final class Libraries {
    static final Libraries NONE = new Libraries(null, false);

    private final File list;
    private final boolean steered;
    private URLClassLoader finder;
    private Rewriter rewriter;

    /** The build lists them in {@code folder}, if there are any. */
    Libraries(String folder, boolean steered) {
        this.list = folder == null ? null : new File(folder, "class-path");
        this.steered = steered;
    }

    List<File> classPath() throws IOException {
        List<File> entries = new ArrayList<>();
        if (list != null && list.exists()) {
            for (String line : Files.readAllLines(Path.of(list.getPath()))) {
                entries.add(new File(line));
            }
        }
        return entries;
    }

    /** The bytes of a class, steered as the program's own are. */
    synchronized byte[] bytesOf(String name) throws ClassNotFoundException {
        URL found = resource(name.replace('.', '/') + ".class");
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        byte[] bytes;
        try (InputStream in = found.openStream()) {
            bytes = in.readAllBytes();
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
        if (!steered) {
            return bytes;
        }
        try {
            if (rewriter == null) {
                // It looks at classes while one is being defined, so it needs a loader of its own.
                rewriter = new Rewriter(Program.read(list.getParent() + "/plain"));
            }
            return rewriter.rewrite(bytes);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        } catch (ClassNotFoundException | TypeNotPresentException | LinkageError optional) {
            // A library may name classes that are not there, and work without them.
            return bytes;
        }
    }

    URL resource(String name) {
        Enumeration<URL> all = resources(name);
        return all.hasMoreElements() ? all.nextElement() : null;
    }

    synchronized Enumeration<URL> resources(String name) {
        try {
            if (finder == null) {
                List<URL> urls = new ArrayList<>();
                for (File entry : classPath()) {
                    urls.add(entry.toURI().toURL());
                }
                if (urls.isEmpty()) {
                    return Collections.emptyEnumeration();
                }
                finder = new URLClassLoader(urls.toArray(new URL[0]), null);
            }
            return finder.findResources(name);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
